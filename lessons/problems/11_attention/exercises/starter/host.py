import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, q, k, v, out):
    """Have the card put softmax(q @ k.T) @ v in out, for each of the 12 heads."""
