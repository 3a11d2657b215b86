"""The exercises of lesson 26."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.analysis import FIRST_BANK
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "search.h", HERE / "writer.cpp"]
PRODUCT = ["product.h", "reader.cpp", "compute.cpp", "writer.cpp"]
CORES, WINDOW = 3, 2


def check_search(
    trial: Trial, combine: Callable[..., NDArray[np.int64]], starts: list[int]
) -> None:
    """A command for each start."""
    session = trial.session
    # Zeros and ones keep every sum of products exact in bfloat16.
    codes, questions = ((trial.rng.random((n, 32, 32)) < 0.3).astype(int) for n in (40, CORES))
    library, asked = (session.tensor(v, "bfloat16", "tile") for v in (codes, questions))
    results = [session.tensor(np.vstack(0 * questions), "bfloat16", "tile") for _ in starts]
    plan = km.layout.broadcast_plan(
        session, group=(0, CORES), along="row", cb=0, window=WINDOW, pages=4
    )
    counts = [3, 2, 1, int(trial.rng.integers(4, 8))]
    orders = list(zip(counts, starts, results, strict=True))
    with trial.running(
        buffers=[
            km.Buffer(i, "bfloat16", 2048, n) for i, n in {0: WINDOW * 4, 1: 1, 16: 1}.items()
        ],
        args=lambda core: (plan[core], [], []),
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


def check_product(trial: Trial) -> None:
    rows, inner, columns = trial.rng.integers([4, 3, 9], [6, 7, 12]).tolist()
    left = trial.rng.integers(-1, 2, (32 * rows, 32 * inner))
    right = trial.rng.integers(-1, 2, (32 * inner, 32 * columns))
    a = trial.session.tensor(left, "bfloat16", "tile", name="a")
    b = trial.session.tensor(right, "bfloat16", "tile", name="b")
    c = trial.session.tensor(np.zeros((32 * rows, 32 * columns)), "bfloat16", "tile", name="c")
    doing = f"a product of {rows} x {inner} tiles and {inner} x {columns} tiles"
    did = trial.call_host("multiply", trial.session, a, b, c, doing=doing, sealed=[a, b, c])
    trial.expect_tiles(c, left.astype(float) @ right, "c")
    fetched = 0
    for run in did.runs:
        reads = run.trace().select("read")
        fetched += reads["count"][reads["peer"] >= FIRST_BANK].sum() // 2048
    panels = 2
    if fetched > (needed := panels * a.pages + b.pages):
        raise WrongResult(
            f"The product is right, but it reads {fetched} tiles from DRAM. With a broadcast along "
            f"each row and each column, {needed} are enough."
        )


EXERCISES = [
    Exercise(
        id="26.1",
        title="Search one shelf",
        file_name="reader.cpp",
        starter=HERE / "shelf/starter.cpp",
        solution=HERE / "shelf/solution.cpp",
        given=[*GIVEN, HERE / "shelf/compute.cpp"],
        check=check_shelf,
        bug_hunt=True,
        hints=[
            "A block's number chooses its slot. It says nothing of where the block came from.",
            "Count blocks from 0, and add `first_page` to the page. It may be any number.",
        ],
        wrong_answers=[
            WrongAnswer("rounds the page", {"first_page +": "first_page / 4 * 4 +"}, "are wrong"),
            WrongAnswer(
                "every core fetches",
                {
                    "km::Broadcast broadcast(reader, command, /* first word */ 0);": "",
                    "if (!broadcast.ok()) return;": "",
                    "broadcast.sender()": "reader.reserve(kLibrary, kPages)",
                    "broadcast.reserve(block)": "get_write_ptr(kLibrary)",
                    "if (!broadcast.cast(block)) return;": (
                        "noc_async_read_barrier(); cb_push_back(kLibrary, kPages);"
                    ),
                    "if (!broadcast.arrive(block)) return;": "return;",
                    "broadcast.finish();": (
                        "if (blocks % 2 && reader.reserve(kLibrary, 4)) cb_push_back(kLibrary, 4);"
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
            "`matmul_tiles` adds to its dest register, so a sum needs no vector unit.",
            "Receive, four products, done. After the loop, `broadcast_end` pops the empty blocks.",
        ],
        wrong_answers=[
            WrongAnswer(
                "no end",
                {"!km::broadcast_end(compute, kLibrary, kPages, WINDOW, blocks)": "false"},
                "broadcast-",
            )
        ],
    ),
    Exercise(
        id="26.3",
        title="Two broadcasts",
        file_name="host.py",
        starter=HERE / "product/starter.py",
        solution=HERE / "product/solution.py",
        given=[HERE / "product" / name for name in PRODUCT],
        check=check_product,
        hints=[
            "Start from the lesson's `search`. You need two plans, with the same group.",
            "The group is `12 * rows` cores, of which only `columns` in each row work. Say so with "
            '`rect`, and give the second plan `mover="writer"`.',
            "`args` gives three lists for a core: the reader's, the writer's and compute's.",
        ],
        wrong_answers=[
            WrongAnswer("both plans for the reader", {'mover="writer"': "number=1"}, "broadcast"),
            WrongAnswer("no rectangle", {"(0, 0, columns, rows)": "None"}, "can never complete"),
        ],
    ),
]
