"""The commands, and the embedded runner."""
