import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """Have the card put the sum of all of x's values in out[0, 0]."""
