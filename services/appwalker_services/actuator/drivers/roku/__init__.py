"""Roku, over its External Control Protocol (ECP)."""
