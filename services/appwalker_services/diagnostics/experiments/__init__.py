"""One experiment in each file, named after it. See `appwalker.checks.Experiment`."""
