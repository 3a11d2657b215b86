import numpy as np

import komorebi as km
from komorebi.course import cells


def darkest(session, picture):
    # TODO: return the least real value of each of the picture's tiles.
    return None
