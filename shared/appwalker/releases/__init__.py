"""Did this change break something new? Baselines, diffs, the history of findings, and what CI makes of them.

baselines/OWNER/APP.json             the baseline that is set for an app
history/OWNER/APP/events/*.json      walks, verdicts and the like, each written once
history/OWNER/APP/sum.json           those events added up; it can always be made again
history/OWNER/apps/APP.json          the name of each app that has a history
walks/ID/compared-with.json          the baseline that a walk was started with
"""
