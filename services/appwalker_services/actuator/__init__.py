"""The service that drives the app. It gathers evidence, and leaves it to diagnostics to call that a bug."""
