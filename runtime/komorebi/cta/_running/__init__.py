"""Launching a kernel on a card, and reading what it did."""
