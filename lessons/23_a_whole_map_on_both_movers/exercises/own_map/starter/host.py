import komorebi as km
from komorebi.course import cells


def multiply_add(session, x, y, out):
    # TODO: make out equal to x * y + 1.
    pass
