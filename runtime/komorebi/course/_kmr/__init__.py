"""The `kmr` command."""
