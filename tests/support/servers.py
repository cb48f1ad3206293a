"""Real Redis and MinIO servers, as fixtures."""
