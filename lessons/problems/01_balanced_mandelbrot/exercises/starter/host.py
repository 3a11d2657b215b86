import komorebi as km
from komorebi.course import cells


def solve(session, view, picture):
    """Have the card paint the part of the Mandelbrot set that `view` names into `picture`."""
