"""How services run: the ledger, the broker, messages, workers, job intake, the roster, metrics and logs."""
