"""Ways to run many commands as one piece of work."""
