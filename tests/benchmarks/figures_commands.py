"""The dispatcher, and plain code on one CPU."""

import numpy as np
from figure import KERNELS, Figure, microseconds

import komorebi as km


def figures(session):
    idle = dict.fromkeys(("movement", "compute"), KERNELS / "idle.cpp")
    run = session.load(km.Program("empty", idle))
    for cores, silicon in ((1, 1.65), (2, 1.8), (120, 2.0)):
        model = microseconds(run, 1, (0, cores))
        yield Figure(f"Empty command, group of {cores}", "µs", silicon, model, True)
    for cores, silicon in ((1, 1051), (120, 1216)):
        handle = run.wait(run.submit(1, (0, cores))).handle
        model = max(core["completed"] for core in run.trace().phases(handle).values()) * 1350
        yield Figure(
            f"From its take to its report, group of {cores}", "cycles", silicon, model, True
        )

    def period(cores, exclusive):
        run.wait(list(run.submit_many(1, [0] * 21, cores, exclusive=exclusive)))
        return np.diff(run.trace().select("complete")["time"][-21:]).mean() / 1350

    # Silicon gave 1.2 to 1.9.
    yield Figure("Pipelined empty commands, each", "µs", 1.55, period(1, False), True)
    for cores, silicon in ((1, 1.90), (12, 2.27), (120, 2.27)):
        what = f"Exclusive empty commands, group of {cores}, each"
        yield Figure(what, "µs", silicon, period(cores, True), cores != 120)
    run.stop()

    run = session.load(km.Program("scalar", {"writer": KERNELS / "scalar.cpp"}))
    words = session.tensor(np.zeros((120, 16)), "uint32", shard_grid=session.grid)

    def cycles_a_turn(handler):
        long, short = (microseconds(run, handler, (0, 1), [n, words.address]) for n in (1100, 100))
        return (long - short) * 1.35

    counting = microseconds(run, 1, (0, 1), [3_000_000]) / 1000
    yield Figure("Counting to 3,000,000", "ms", 17.8, counting, True)
    yield Figure("A software float multiply and add", "cycles", 153, cycles_a_turn(2))
    yield Figure("Reading 64 bytes from the next core", "cycles", 209, cycles_a_turn(3), True)
    run.stop()
