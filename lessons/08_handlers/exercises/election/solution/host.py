import komorebi as km
from komorebi.course import cells


def ballot_box():
    """A km.Program with the handlers "vote", "votes_for", "winner" and "new_election"."""
    return km.Program(
        "ballot_box",
        kernels={"writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
    )
