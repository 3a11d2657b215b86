"""Builds what runs the lessons in a browser. book/web-internals.md describes the steps."""
