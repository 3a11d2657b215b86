import numpy as np

import komorebi as km
from komorebi.course import cells


def costs(session, prices, amounts):
    """`prices * amounts` as a numpy array. `prices` is a tensor, and `amounts` an array."""
    # TODO: two tensors, a program and one command. Then read the products.
