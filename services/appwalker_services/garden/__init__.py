"""A small app with known bugs, for the demo and the tests."""
