import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, images, w1, b1, w2, b2, w3, b3, out):
    """Have the card put the network's ten scores for each picture in out."""
