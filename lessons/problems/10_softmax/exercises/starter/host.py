import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """Have the card put the softmax of each row of x in out."""
