import komorebi as km
from komorebi.course import cells


def solve(session, a, b, c):
    """Fill c with a @ b."""
