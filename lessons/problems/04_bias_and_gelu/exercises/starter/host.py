import komorebi as km
from komorebi.course import cells


def solve(session, x, bias):
    """Have the card work out gelu(x + bias), and return the tensor that holds it."""
