"""The dashboard: pages rendered on the server from what `operations` answers, and forms that post back to it.

Every page works without its script, which only keeps it up to date and saves reloads.
"""
