"""`make bench` runs them all. One runs alone from the repository's root: `python -m benchmarks.states`."""
