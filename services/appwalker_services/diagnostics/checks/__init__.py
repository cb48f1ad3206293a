"""One check a file. Each has `check(evidence, context)`, and is found by being here."""
