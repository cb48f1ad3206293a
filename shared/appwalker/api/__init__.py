"""The gateway's REST API: what it takes, what it answers, and a client for it."""
