import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """Have the card blur the picture `x` sixteen times, and leave the result in `out`."""
