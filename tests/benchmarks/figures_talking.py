"""Reduce, broadcast, routed messages and tile products.

Silicon's figures are of another implementation of the same libraries.
"""

import numpy as np
from figure import KERNELS, Figure, microseconds

import komorebi as km
from support.talking import Histogram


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
    buffers = [km.Buffer(index, "float32", 4096, pages) for index, pages in ((1, 7), (16, 1))]
    kernels = dict.fromkeys(("movement", "compute"), KERNELS / "tree.cpp")
    run = session.load(km.Program("tree", kernels, buffers, compute={"fp32_dest_acc_en": True}))
    for cores, silicon in ((16, 7.62), (118, 10.48)):
        what = f"Tree reduce of {cores} float32 tiles; the model's cycles at 800 MHz"
        model = microseconds(run, 1, (0, cores), exclusive=True) * 1350 / 800
        yield Figure(what, "µs", silicon, model, True)
    run.stop()


def casts(session):
    tiles = session.tensor(np.ones((6, 32, 32)), "bfloat16", "tile")

    def timed(kernels, columns, rows, window, counts, sums=False):
        group = (0, (rows - 1) * 12 + columns)
        along = "row" if rows == 1 else "column"
        words = km.layout.broadcast_plan(
            session,
            group=group,
            rect=(0, 0, columns, rows),
            along=along,
            cb=0,
            window=window,
            pages=1,
        )
        program = km.Program(
            "cast",
            kernels,
            [km.Buffer(0, "bfloat16", 2048, window), km.Buffer(16, "bfloat16", 2048, 1)],
            lambda core: [words[core]] * 3,
            {"reader": tiles.accessor_args(), "writer": tiles.accessor_args()},
            defines={"ADDS": sums},
            semaphores=[0, 0],
        )
        run = session.load(program)
        times = [microseconds(run, 1, group, [n, *[tiles.address] * 2], True) for n in counts]
        run.stop()
        return times

    of_words = {"reader": KERNELS / "word.cpp"}
    of_tiles = dict.fromkeys(("movement", "compute"), KERNELS / "cast.cpp")
    what = "Broadcast of 4 tiles to 6 cores, summed and written"
    yield Figure(what, "µs", 7.4, timed(of_tiles, 6, 1, 2, [4], sums=True)[0], True)
    for what, kernels, columns, rows, silicon in (
        ("a word along a row of 6", of_words, 6, 1, 0.54),
        ("a word down a column of 10", of_words, 1, 10, 0.60),
        ("a word down 12 columns at once", of_words, 12, 10, 0.60),
        ("a tile and a word along a row of 6", of_tiles, 6, 1, 1.31),
    ):
        long, short = timed(kernels, columns, rows, 1, (25, 5))
        yield Figure(f"Casting {what}, round trip", "µs", silicon, (long - short) / 20, True)


def messages(session):
    run = session.load(km.Program("walk", {"compute": KERNELS / "walk.cpp"}).dynamic(1))

    def timed(cores, walkers, forwards):
        return microseconds(run, 1, (0, cores), [walkers, forwards], exclusive=True)

    for cores, silicon in ((12, 1.97), (120, 2.09)):
        hop = (timed(cores, 1, 120) - timed(cores, 1, 20)) / 100
        yield Figure(f"One hop of a lone message, group of {cores}", "µs", silicon, hop, True)
    for walkers, forwards, silicon in ((100, 10, 172), (1000, 100, 3430)):
        what = f"{walkers:,} messages, each forwarded {forwards} times at random"
        yield Figure(what, "µs", silicon, timed(120, walkers, forwards), True)
    run.stop()

    (event,) = Histogram(session, np.arange(500), 500, (0, 3)).run(hops=19)
    each = event.microseconds * 1350 / 10_000
    yield Figure("Many messages on one rank, each", "cycles", 340, each, True)
