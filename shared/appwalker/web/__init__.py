"""URLs and requests, scope, the identity of pages, rows of records, and login pages."""
