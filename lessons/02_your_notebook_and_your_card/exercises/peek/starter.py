import komorebi as km
from komorebi.course import cells


def peek(session, core, address):
    """The number that `core` holds at `address`."""
    # TODO: describe the program, load it, send one command, and return its result.
