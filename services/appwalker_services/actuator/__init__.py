"""The only code that touches a browser. It captures and never judges."""
