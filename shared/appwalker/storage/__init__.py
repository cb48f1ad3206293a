"""What lasts: the object store, the archive of walks, checkpoints and the vault."""
