"""Walks through one form in an open browser: fills it, submits it, corrects it, and tests its rules."""
