"""The exercises of lesson 19."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_copies(trial: Trial, orders: list[np.ndarray], pages: int, cpu: str, block: int) -> None:
    """Each order is a command: which source tile belongs in each page of its target."""
    tiles = [trial.rng.integers(1, 1000, (len(order), 32, 32)) for order in orders]
    sources = [trial.session.tensor(np.hstack(each), "uint32", "tile") for each in tiles]
    targets = [trial.session.tensor(np.hstack(0 * each), "uint32", "tile") for each in tiles]
    with trial.running(
        buffers=[km.Buffer(0, "uint32", sources[0].page_bytes, pages)],
        compile_args=dict.fromkeys(["reader", "writer"], sources[0].accessor_args()),
    ) as run:
        for number, (source, target) in enumerate(zip(sources, targets, strict=True), 1):
            doing = f"{source.pages} tiles, in command {number}"
            trial.command(run, "copy", [source.address, target.address, source.pages], doing)
    for target, each, order in zip(targets, tiles, orders, strict=True):
        trial.expect_tiles(target, np.hstack(each[order]), "the target")

    trace = run.trace()
    events = trace.select("read", "write", "barrier", cpu=cpu)
    transfers = "".join(" " if trace.kinds[kind] == "barrier" else "t" for kind in events["kind"])
    waits, blocks = len(transfers.split()), sum(-(-len(order) // block) for order in orders)
    if waits > blocks:
        raise WrongResult(f"The tiles are right, but {blocks} blocks took {waits} barriers.")


def check_pairs(trial: Trial) -> None:
    counts = [6, 2 * int(trial.rng.integers(1, 5))]
    check_copies(trial, [np.arange(count) ^ 1 for count in counts], 4, "writer", block=2)


def check_ragged(trial: Trial) -> None:
    counts = [int(trial.rng.integers(5, 8)), 8, 2, 9]
    check_copies(trial, [np.arange(count) for count in counts], 8, "reader", block=4)


EXERCISES = [
    Exercise(
        id="19.1",
        title="Two at a time",
        file_name="writer.cpp",
        starter=HERE / "pairs/starter.cpp",
        solution=HERE / "pairs/solution.cpp",
        given=[HERE / "handlers.h", HERE / "pairs/reader.cpp"],
        check=check_pairs,
        hints=[
            "The two sides need not use the same block. Wait for 2 pages, and pop 2.",
            "The older tile is at `get_read_ptr(kRing)`, and the newer `get_tile_size(kRing)` on.",
        ],
        wrong_answers=[
            WrongAnswer(
                "waits for one", {"wait_front(kRing, 2)": "wait_front(kRing, 1)"}, "writer.cpp:"
            ),
            WrongAnswer(
                "a barrier for each",
                {"target, front);": "target, front); noc_async_write_barrier();"},
                "blocks took",
            ),
        ],
    ),
    Exercise(
        id="19.2",
        title="A ragged end",
        file_name="reader.cpp",
        starter=HERE / "ragged/starter.cpp",
        solution=HERE / "ragged/solution.cpp",
        given=[HERE / "handlers.h", HERE / "ragged/writer.cpp"],
        check=check_ragged,
        hints=[
            "Start from the lesson's reader. Its reserve and its push are right as they are.",
            "Only the inner loop has to stop early: when `first + i` reaches `tiles`.",
        ],
        wrong_answers=[
            WrongAnswer("reads a whole block", {" && first + i < tiles": ""}, "reader.cpp:"),
            WrongAnswer("drops the end", {"first < tiles;": "first + kBlock <= tiles;"}, "wait"),
        ],
    ),
]
