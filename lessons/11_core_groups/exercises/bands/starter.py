import komorebi as km
from komorebi.course import cells


def blinds(session, picture, width, bands):
    """Fade each band (top, bottom) of the tensor `picture`, and invert all its other rows."""
    # TODO: a program, a command for each band, and one for each gap.
