"""Grading what a class hands in."""
