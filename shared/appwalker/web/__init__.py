"""URLs, scope, the identity of pages, and login pages."""
