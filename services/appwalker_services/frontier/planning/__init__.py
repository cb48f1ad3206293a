"""What the walk tries next, and what became of each control."""
