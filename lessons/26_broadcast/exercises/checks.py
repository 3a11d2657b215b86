"""The exercises of lesson 26."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi import layout
from komorebi.analysis import FIRST_BANK
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "search.h", HERE / "writer.cpp"]
CORES, WINDOW = 3, 2


def check_search(
    trial: Trial, combine: Callable[..., NDArray[np.int64]], starts: list[int]
) -> None:
    """A command for each start."""
    session, nocs = trial.session, trial.session.nocs()
    # Zeros and ones keep every sum of products exact in bfloat16.
    codes, questions = ((trial.rng.random((n, 32, 32)) < 0.3).astype(int) for n in (40, CORES))
    library, asked = (session.tensor(v, "bfloat16", "tile") for v in (codes, questions))
    results = [session.tensor(np.vstack(0 * questions), "bfloat16", "tile") for _ in starts]
    where = layout.Group(0, CORES), (0, 0, CORES, 1), "row", 0
    plan = layout.broadcast_args(
        nocs.grid, nocs.panels, *where, nocs.noc0, nocs.noc_xy, (0, 0, WINDOW, 4)
    )
    fields = km.abi.struct_fields(km.abi.headers().device[-1], "BroadcastArgs")
    counts = [3, 2, 1, int(trial.rng.integers(4, 8))]
    orders = list(zip(counts, starts, results, strict=True))
    with trial.running(
        buffers=[
            km.Buffer(i, "bfloat16", 2048, n) for i, n in {0: WINDOW * 4, 1: 1, 16: 1}.items()
        ],
        args=lambda core: ([plan[core][name] if core in plan else 0 for name in fields], [], []),
        compile_args=dict.fromkeys(["reader", "writer"], library.accessor_args()),
        defines={"WINDOW": WINDOW},
    ) as run:
        for blocks, start, result in orders:
            args = [library.address, asked.address, result.address, blocks, start]
            trial.command(run, 1, args, f"{blocks} blocks from page {start}", (0, CORES))
    for blocks, start, result in orders:
        products = codes[start : start + 4 * blocks, None] @ questions
        trial.expect_tiles(result, np.vstack(combine(products, axis=0)), "the scores")
    reads = run.trace().select("read")
    fetched = reads["count"][reads["peer"] >= FIRST_BANK].sum() // 2048 - CORES * len(orders)
    if fetched > 4 * sum(counts):
        raise WrongResult(
            f"The scores are right, but {4 * sum(counts)} tiles of the library took {fetched} "
            "reads from DRAM. One core should fetch each, and broadcast it."
        )


def check_shelf(trial: Trial) -> None:
    check_search(trial, np.max, trial.rng.integers([5, 12, 21, 0], [8, 13, 37, 4]).tolist())


EXERCISES = [
    Exercise(
        id="26.1",
        title="Search one shelf",
        file_name="reader.cpp",
        starter=HERE / "shelf/starter.cpp",
        solution=HERE / "shelf/solution.cpp",
        given=[*GIVEN, HERE / "shelf/compute.cpp"],
        check=check_shelf,
        hints=[
            "A block's number chooses its slot. It says nothing of where the block came from.",
            "Count blocks from 0, and add `a4` to the page. It need not be a multiple of four.",
        ],
        wrong_answers=[
            WrongAnswer("rounds the page", {"command.a4 +": "command.a4 / 4 * 4 +"}, "are wrong"),
            WrongAnswer(
                "every core fetches",
                {
                    "km::Broadcast broadcast(reader, command, 0);": "",
                    "if (!broadcast.ok()) return;": "",
                    "broadcast.sender()": "reader.reserve(kLibrary, kPages)",
                    "broadcast.reserve(block)": "get_write_ptr(kLibrary)",
                    "if (!broadcast.cast(block)) return;": (
                        "noc_async_read_barrier(); cb_push_back(kLibrary, kPages);"
                    ),
                    "!broadcast.arrive(block)": "true",
                    "broadcast.finish();": (
                        "if (command.a3 % 2 && reader.reserve(kLibrary, 4)) "
                        "cb_push_back(kLibrary, 4);"
                    ),
                },
                says="and broadcast it",
            ),
        ],
    ),
    Exercise(
        id="26.2",
        title="The total score",
        file_name="compute.cpp",
        starter=HERE / "total/starter.cpp",
        solution=HERE / "total/solution.cpp",
        given=[*GIVEN, HERE / "total/reader.cpp"],
        check=lambda trial: check_search(trial, np.sum, [0] * 4),
        hints=[
            "`matmul_tiles` adds to its register, so a sum needs nothing from the vector unit.",
            "Receive, four products, done. After the loop, `broadcast_end` pops the empty blocks.",
        ],
        wrong_answers=[
            WrongAnswer(
                "no end",
                {"!km::broadcast_end(compute, kLibrary, kPages, WINDOW, command.a3)": "false"},
                "broadcast-",
            )
        ],
    ),
]
