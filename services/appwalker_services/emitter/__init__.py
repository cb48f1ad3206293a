"""Shrinks paths, and writes scenarios, exports and reports."""
