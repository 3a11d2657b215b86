import komorebi as km
from komorebi.course import cells


def run_all(session, address, jobs):
    """Run each (cores, length) in `jobs`, and return the first core that each job had."""
    # TODO: load job.cpp, send a command for each job, and find out where it ran.
