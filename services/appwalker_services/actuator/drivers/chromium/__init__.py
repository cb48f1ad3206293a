"""Chromium, Chrome and Edge, over the DevTools protocol (CDP)."""
