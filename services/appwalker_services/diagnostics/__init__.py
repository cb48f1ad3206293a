"""Judges evidence, with one file for each check."""
