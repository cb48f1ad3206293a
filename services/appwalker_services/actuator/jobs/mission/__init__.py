"""Carries out a mission card."""
