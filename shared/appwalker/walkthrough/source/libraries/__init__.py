"""What the calls and options of form and validation libraries mean."""
