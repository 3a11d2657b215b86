import numpy as np

import komorebi as km
from komorebi.course import cells


def strip(session, source, pages):
    # TODO: return a new tensor that holds those pages of the source, side by side.
    return None
