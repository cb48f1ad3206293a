"""The benchmarks. Run one from the repository's root: `python -m benchmarks.garden`."""
