"""The REST routes, one file for each kind of record. They only translate between HTTP and `operations`."""
