"""Typed records: what a walk is asked, what it sees, and what it stores."""
