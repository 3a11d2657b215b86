import komorebi as km
from komorebi.course import cells


def gate(session, gates, values, target, cores):
    """Launch the kernels below on `cores` cores, each with its share of the tiles."""
    # TODO: the buffers, the program, each core's arguments, and the launch.
