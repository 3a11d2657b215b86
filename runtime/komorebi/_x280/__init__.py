"""The host's side of X280 threads."""
