import komorebi as km
from komorebi.course import cells


def ring_up(session, address, sales):
    """Send a command for each (core, amount) in `sales`."""
    # TODO: a program of the two kernels below, and its commands.
