"""The error of a thread that does not build."""

from komorebi._errors import BuildError

__all__ = ["BuildError"]
