import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """Have the card write the transpose of `x` into `out`."""
