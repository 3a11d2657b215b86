import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, gain, shift, out):
    """Have the card put layer_norm(x, gain, shift) in out."""
