"""Deletes the records that the walk made."""
