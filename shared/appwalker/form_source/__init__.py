"""Reads the rules of forms from their source, joins them with a live page, and keeps or breaks them."""
