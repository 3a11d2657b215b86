"""The virtual card as a back end."""
