"""Reduce, broadcast, routed messages and tile products.

Silicon's figures are of another implementation of the same libraries.
"""

import numpy as np
from figure import KERNELS, Figure, microseconds

import komorebi as km
from support.talking import TREE, Histogram, broadcast_words, summed


def figures(session):
    yield from reduces(session)
    yield from casts(session)
    yield from messages(session)

    kernels = dict.fromkeys(("reader", "compute"), KERNELS / "products.cpp")
    buffers = [km.Buffer(0, "bfloat16", 2048, 1)]
    run = session.load(km.Program("products", kernels, buffers, compute={"math_fidelity": "HiFi2"}))
    long, short = (microseconds(run, 1, None, [count]) for count in (110, 10))
    yield Figure("HiFi2 tile products, whole card", "1e9/s", 4.70, 12 / (long - short), True)
    run.stop()


def reduces(session):
    for cores, silicon in ((16, 7.62), (118, 10.48)):
        _, (event,) = summed(session, np.ones((cores, 32, 32)), TREE)
        what = f"Tree reduce of {cores} float32 tiles; the model's cycles at 800 MHz"
        yield Figure(what, "µs", silicon, event.microseconds * 1350 / 800)


def casts(session):
    tiles = session.tensor(np.ones((6, 32, 32)), "bfloat16", "tile")

    def timed(columns, rows, page_bytes, window, counts, sums=False):
        group = (0, (rows - 1) * 12 + columns)
        along = "row" if rows == 1 else "column"
        words = broadcast_words(session, group, (0, 0, columns, rows), along, 0, (0, 0, window, 1))
        program = km.Program(
            "cast",
            dict.fromkeys(("movement", "compute"), KERNELS / "cast.cpp"),
            [km.Buffer(0, "bfloat16", page_bytes, window), km.Buffer(16, "bfloat16", 2048, 1)],
            lambda core: [words[core]] * 3,
            {"movement": tiles.accessor_args()},
            defines={"ADDS": sums},
        )
        run = session.load(program)
        times = [microseconds(run, 1, group, [n, *[tiles.address] * 2], True) for n in counts]
        run.stop()
        return times

    what = "Broadcast of 4 tiles to 6 cores, summed and written"
    yield Figure(what, "µs", 7.4, timed(6, 1, 2048, 2, [4], sums=True)[0])
    for what, columns, rows, page_bytes, silicon in (
        ("a word along a row of 6", 6, 1, 16, 0.54),
        ("a word down a column of 10", 1, 10, 16, 0.60),
        ("a word down 12 columns at once", 12, 10, 16, 0.60),
        ("a tile along a row of 6", 6, 1, 2048, 1.31),
    ):
        long, short = timed(columns, rows, page_bytes, 1, (25, 5))
        yield Figure(f"Casting {what}, round trip", "µs", silicon, (long - short) / 20)


def messages(session):
    def timed(chains, cores, hops):
        histogram = Histogram(session, np.arange(chains), chains, (0, cores))
        return histogram.run(hops)[0].microseconds

    for cores, silicon in ((12, 1.97), (120, 2.09)):
        hop = (timed(1, cores, 120) - timed(1, cores, 20)) / 100
        yield Figure(f"One hop of a lone message, group of {cores}", "µs", silicon, hop)
    yield Figure("Ten chains of 100 forwards", "µs", 172, timed(10, 120, 100))
    each = timed(500, 3, 19) * 1350 / 10_000
    yield Figure("Many messages on one rank, each", "cycles", 340, each)
