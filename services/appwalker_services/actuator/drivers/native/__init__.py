"""What the drivers of devices share: one model of a screen, and the `Driver` that works on it."""
