"""Doing steps: the leashed act, the step loop, pacing and navigation."""
