"""What several experiments read from their evidence."""
