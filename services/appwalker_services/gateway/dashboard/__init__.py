"""The dashboard: pages rendered on the server from the desk's answers, and forms that post back to it.

Every page works without its script, which only keeps it up to date and saves reloads.
"""
