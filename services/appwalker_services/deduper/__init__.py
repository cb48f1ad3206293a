"""The identity of findings, and their proof."""
