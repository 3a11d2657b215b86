import numpy as np


def summaries(run, cores):
    """For each core, (lowest, mean, coldest_day, frosts)."""
    # TODO: ask each core the three questions, and make numbers of the three words.
