import numpy as np

import komorebi as km
from komorebi.course import cells


def films(session, light, tolerances):
    # TODO: return a tensor for each tolerance, in the smallest format that meets it.
    return None
