"""A learner's copy of the course: making it, keeping it and opening it."""
