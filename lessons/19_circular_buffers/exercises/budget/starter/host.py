import komorebi as km
from komorebi.course import cells


def copy(session, source, target):
    # TODO: choose a block and a ring, and have one core copy the source to the target.
    return None
