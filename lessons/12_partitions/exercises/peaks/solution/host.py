import numpy as np

import komorebi as km
from komorebi.course import cells


def count_peaks(session, signal, samples):
    """How many of the samples in the tensor `signal` are larger than both their neighbours."""
    counts = session.tensor(np.zeros((120, 1)), dtype="uint32", shard_grid=(12, 10))
    program = km.Program("peaks", kernels={"writer": cells / "writer.cpp"})
    run = session.load(program)
    run.wait(run.submit(1, args=[signal.address, counts.address, samples]))
    run.stop()
    return counts.read().sum()
