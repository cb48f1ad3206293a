"""Follows JavaScript and TypeScript on paper, with symbols for what is not known. Nothing is run."""
