"""Tries the actions of one state."""
