"""What the drivers of browsers share: all that the page scripts do, whichever protocol carries it."""
