"""The part of the frontier that a model advises. A mechanical walk has none of it."""
