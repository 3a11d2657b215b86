"""The exercises of lesson 19."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
RING_BYTES = 44 * 1024
COPY_MICROSECONDS = 11


def check_copies(trial: Trial, orders: list[np.ndarray], pages: int, cpu: str, block: int) -> None:
    """Each order is a command: which source tile belongs in each page of its target."""
    tiles = [trial.rng.integers(1, 1000, (max(len(order), 1), 32, 32)) for order in orders]
    sources = [trial.session.tensor(np.hstack(each), "uint32", "tile") for each in tiles]
    targets = [trial.session.tensor(np.hstack(0 * each), "uint32", "tile") for each in tiles]
    with trial.running(
        buffers=[km.Buffer(0, "uint32", sources[0].page_bytes, pages)],
        compile_args=dict.fromkeys(["reader", "writer"], sources[0].accessor_args()),
    ) as run:
        for number, (source, target, order) in enumerate(
            zip(sources, targets, orders, strict=True)
        ):
            doing = f"{len(order)} tiles, in command {number + 1}"
            trial.command(run, "copy", [source.address, target.address, len(order)], doing)
    for target, each, order in zip(targets, tiles, orders, strict=True):
        expected = np.hstack(each[order] if len(order) else 0 * each)
        trial.expect_tiles(target, expected, f"the target of {len(order)} tiles")

    trace = run.trace()
    letters = {"take": "|", "read": "t", "write": "t", "barrier": " "}
    events = trace.select(*letters, cpu=cpu)
    _, *commands = "".join(letters[trace.kinds[code]] for code in events["kind"]).split("|")
    for transfers, order in zip(commands, orders, strict=True):
        waits, blocks = len(transfers.split()), -(-len(order) // block)
        if waits > blocks:
            raise WrongResult(f"The tiles are right, but {blocks} blocks took {waits} barriers.")


def check_pairs(trial: Trial) -> None:
    counts = [6, 2, *(2 * trial.rng.integers([2, 9], [6, 14])).tolist()]
    check_copies(trial, [np.arange(count) ^ 1 for count in counts], 4, "writer", block=2)


def check_ragged(trial: Trial) -> None:
    # Last blocks of every length, and no block at all.
    counts = (4 * trial.rng.permutation([1, 1, 2, 5]) + trial.rng.permutation(4)).tolist()
    counts += [int(trial.rng.integers(1, 4)), 0, 5]
    check_copies(trial, [np.arange(count) for count in counts], 8, "reader", block=4)


def check_budget(trial: Trial) -> None:
    values = trial.rng.integers(1, 256, (32 * 10, 32 * 12))
    source = trial.session.tensor(values, "bfloat16", "tile", name="source")
    target = trial.session.tensor(np.zeros(values.shape), "bfloat16", "tile", name="target")
    doing = "a copy of 120 tiles"
    did = trial.call_host(
        "copy", trial.session, source, target, doing=doing, sealed=[source, target], steady=True
    )
    traces = [run.trace() for run in did.runs]
    if not traces:
        raise WrongResult("The answer loaded no program.")
    trial.expect_tiles(target, values, "the target")
    cores = {core for trace in traces for core in trace.select("read", "write")["core"].tolist()}
    if len(cores) > 1:
        raise WrongResult(f"The copy is right, but it uses {len(cores)} cores.")
    for name, given in did.calls:
        if name == "Buffer" and (size := given["pages"] * given["page_bytes"]) > RING_BYTES:
            raise WrongResult(f"The copy is right, but its ring takes {size / 1024:g} KiB.")
    if (microseconds := did.microseconds) > COPY_MICROSECONDS:
        raise WrongResult(
            f"The copy is right, but it takes {microseconds:.1f} modelled µs, and may take "
            f"{COPY_MICROSECONDS}."
        )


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
            WrongAnswer(
                "always brings a block",
                {"first < tiles;": "first < tiles || first == 0;"},
                says="are wrong",
            ),
        ],
    ),
    Exercise(
        id="19.3",
        title="A ring on a budget",
        file_name="host.py",
        starter=HERE / "budget/starter",
        solution=HERE / "budget/solution",
        given=[HERE / "budget" / name for name in ("handlers.h", "reader.cpp", "writer.cpp")],
        check=check_budget,
        hints=[
            "Start from the lesson's `copier`, and mind the format. How many pages fit in 44 KiB?",
            "22 pages fit. A ring that holds only one block makes the movers take turns.",
            "Take the largest block that divides 120 and of which two fit. The ring must be a "
            "multiple of it, so some of the 44 KiB stay unused.",
        ],
        wrong_answers=[
            WrongAnswer("one large block", {"= 10": "= 20", "2 * block": "block"}, "it takes"),
            WrongAnswer("many small blocks", {"= 10": "= 5", "2 * block": "4 * block"}, "it takes"),
            WrongAnswer("the next smaller block", {"= 10": "= 8"}, "it takes"),
            WrongAnswer("too much L1", {"= 10": "= 12"}, says="takes 48 KiB"),
            WrongAnswer("two cores", {"(0, 1)": "(0, 2)"}, says="2 cores"),
        ],
    ),
]
