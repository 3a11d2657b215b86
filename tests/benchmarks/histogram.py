"""Prints the host's time for a histogram by 100,000 routed messages on 120 cores."""

import sys
import time
from pathlib import Path

import numpy as np

import komorebi as km

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from support.talking import Histogram

    keys = np.random.default_rng(0).integers(0, 1024, 100_000)
    for seed in (None, 1, 2):
        with km.Session(backend="virtual") as session:
            room = {"max_live": 2**17, "queue_messages": 2**17}
            histogram = Histogram(session, keys, 1024, names=2000, **room)
            wall, cpu = time.perf_counter(), time.process_time()
            (event,) = histogram.run(seed=seed)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            histogram.check()
        print(f"seed {seed}: {wall:.1f} s, {cpu:.1f} s of CPU; {event.us:.0f} µs modelled")
