"""The trace of a run, its file, and what can be worked out from it."""
