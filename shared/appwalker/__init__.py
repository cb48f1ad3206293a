"""What the services share: records, messages, the ledger, the archive and the client."""
