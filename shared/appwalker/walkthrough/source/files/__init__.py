"""Finds and reads source files, and never leaves the folder."""
