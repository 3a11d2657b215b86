import komorebi as km
from komorebi.course import cells


def solve(session, keys, out):
    """Have the card write all the `keys` into `out`, from the smallest to the largest."""
