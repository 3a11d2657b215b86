import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """Have the card write the running totals of `x` into `out`."""
