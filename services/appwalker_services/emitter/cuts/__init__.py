"""The kinds of cut by which a path is shrunk."""
