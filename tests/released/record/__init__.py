"""Records what a release promised. See `__main__.py`."""
