import numpy as np

import komorebi as km
from komorebi.course import cells


def count_peaks(session, signal, samples):
    """How many of the samples in the tensor `signal` are larger than both their neighbours."""
    # TODO: a tensor for the cores' counts, a program, one command, and the sum.
