"""Clang and lld for the browser. book/web-internals.md explains how they get there."""
