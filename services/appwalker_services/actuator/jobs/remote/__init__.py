"""Browsers that stay open between the calls of an agent or a walkthrough."""
