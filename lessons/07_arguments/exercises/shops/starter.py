import numpy as np

import komorebi as km
from komorebi.course import cells


def takings(session, address, days, rates, questions):
    """The kernel's result for each (core, correction) in `questions`."""
    # TODO: give each number its route, load the program, and ask the questions.
