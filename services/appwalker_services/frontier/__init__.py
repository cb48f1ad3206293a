"""Decides what to try next, and owns the life of a walk."""
