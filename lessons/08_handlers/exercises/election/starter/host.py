import komorebi as km
from komorebi.course import cells


def ballot_box():
    """A km.Program with the handlers "vote", "votes_for", "winner" and "new_election"."""
    # TODO: return the program. The check loads it.
