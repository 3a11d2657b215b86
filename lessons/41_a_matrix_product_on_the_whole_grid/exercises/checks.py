"""The exercises of lesson 41."""

from itertools import product
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "given" / name for name in ("handlers.h", "reader.cpp", "writer.cpp")]
CYCLES_FOR_A_PRODUCT = 80


def check_oblong(trial: Trial) -> None:
    thin = trial.rng.permutation([1, trial.rng.integers(5, 9)]).tolist()
    inners = trial.rng.permutation([1, 2, 3, 5]).tolist()
    for (rows, columns), inner in zip([(2, 4), (4, 2), (3, 2), thin], inners, strict=True):
        height, width = 2 * rows, 2 * columns
        a = trial.rng.integers(-1, 2, (32 * height, 32 * inner))
        b = trial.rng.integers(-1, 2, (32 * inner, 32 * width))
        expected = a.astype(np.float32) @ b.astype(np.float32)
        tensors = [trial.session.tensor(x, "bfloat16", "tile") for x in (a, b, 0 * expected)]
        pages = {0: 2 * rows, 1: 2 * columns, 16: rows * columns}
        with trial.running(
            buffers=[km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
            compile_args=dict.fromkeys(["reader", "writer"], tensors[0].accessor_args()),
        ) as run:
            args = [*(tensor.address for tensor in tensors), height, width, inner, rows, columns]
            doing = f"four blocks of {rows} by {columns}, with an inner size of {inner}"
            trial.command(run, "fetch", args, doing, group=(0, 3))
        trial.expect_tiles(tensors[2], expected, "C")


def check_planner(trial: Trial) -> None:
    cases = [[20, 24, 8], [7, 16, 8], [5, 6, 8], [8, 8, 4], [2, 7, 8], [11, 13, 8], [4, 4, 4]]
    cases += [[*trial.rng.integers(1, 40, 2).tolist(), size] for size in (4, 8, 16) * 4]
    # Sides with many divisors, which leave a real choice.
    sides = trial.rng.choice([1, 2, 2, 3, 5, 7], (60, 2, 3)).prod(axis=2).tolist()
    cases += [
        [*two, size] for two, size in zip(sides, (1, 2, 4, 6, 8, 8, 8, 12, 16, 32) * 6, strict=True)
    ]
    for (height, width, registers), got in zip(
        cases, trial.call_each("best_block", cases, simplify=True), strict=True
    ):
        reads = {
            (rows, columns): height * width // rows + height * width // columns
            for rows, columns in product(range(1, registers + 1), repeat=2)
            if rows * columns <= registers and height % rows == 0 and width % columns == 0
        }
        asked = f"The check asked for {height} by {width} tiles and {registers} registers."
        block = tuple(got) if isinstance(got, list) else ()
        if not all(isinstance(side, int) for side in block) or block not in reads:
            raise WrongResult(f"{asked} {got!r} is not a block that fits them and divides C.")
        if reads[block] > min(reads.values()):
            raise WrongResult(
                f"{asked} {block} reads {reads[block]} tiles for each term, "
                f"and {min(reads.values())} is possible."
            )


def check_weights(trial: Trial) -> None:
    inner = int(trial.rng.choice([6, 8]))
    jobs = []
    for rows in trial.rng.integers([16, 21], [21, 25]).tolist():
        a = trial.rng.integers(-1, 2, (32 * rows, 32 * inner)).astype(np.float32)
        b = trial.rng.integers(-1, 2, (32 * inner, 128)).astype(np.float32)
        junk = np.full((32 * rows, 128), -512)
        tensors = [trial.session.tensor(x, "bfloat16", "tile") for x in (a, b, junk)]
        jobs.append((rows, a @ b, tensors))
    pages = {0: 2 * inner, 1: 8 * inner, 16: 8}
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], tensors[0].accessor_args()),
        compute={"math_fidelity": "HiFi2"},
    ) as run:
        for rows, _, tensors in jobs:
            args = [*(tensor.address for tensor in tensors), rows, inner]
            trial.command(run, "multiply", args, f"{rows} rows, with an inner size of {inner}")
    for _, expected, tensors in jobs:
        trial.expect_tiles(tensors[2], expected, "C")
    took = run.profile().cycles / sum(rows * inner * 4 for rows, _, _ in jobs)
    if took > CYCLES_FOR_A_PRODUCT:
        raise WrongResult(
            f"The check asked for two products with an inner size of {inner}. Both are right, but "
            f"they took {took:.1f} modelled cycles for each tile product, and the budget is "
            f"{CYCLES_FOR_A_PRODUCT}."
        )


EXERCISES = [
    Exercise(
        id="41.1",
        title="Blocks of any shape",
        file_name="compute.cpp",
        starter=HERE / "oblong/starter.cpp",
        solution=HERE / "oblong/solution.cpp",
        given=GIVEN,
        check=check_oblong,
        hints=[
            "Start from the loop of step 2. Here a wait that gives up must `return false`.",
            "A row of the block takes up `columns` registers.",
        ],
        wrong_answers=[
            WrongAnswer(
                "rows overlap", {"row * columns + column": "row * rows + column"}, "are wrong"
            ),
            WrongAnswer(
                "two rows or three", {"row < rows": "row < (rows == 2 ? 2 : 3)"}, says="are wrong"
            ),
        ],
    ),
    Exercise(
        id="41.2",
        title="Choose the block",
        file_name="answer.py",
        starter=HERE / "planner/starter.py",
        solution=HERE / "planner/solution.py",
        check=check_planner,
        hints=[
            "For each term, every block reads `rows + columns` tiles. How many blocks are there?",
            "There are few shapes. List those that are allowed, and take the `min`.",
        ],
        wrong_answers=[
            WrongAnswer("the largest block", {" * (rows + columns)": ""}, says="is possible"),
            WrongAnswer(
                "has at most eight registers",
                {"    blocks = [": "    registers = min(registers, 8)\n    blocks = ["},
                says="is possible",
            ),
        ],
    ),
    Exercise(
        id="41.3",
        title="One more step: weights that stay",
        file_name="reader.cpp",
        starter=HERE / "weights/starter",
        solution=HERE / "weights/solution",
        given=[HERE / "weights/handlers.h", HERE / "weights/writer.cpp"],
        check=check_weights,
        bug_hunt=True,
        hints=[
            "Count the tiles that the reader fetches for one row of C. How many of them did it "
            "fetch for the row before?",
            "Waiting for tiles does not use them up. They stay until they are popped.",
            "Bring B once, before the loop over the rows, and pop it once, after that loop.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a barrier for each tile of A",
                {"term * kTileBytes);": "term * kTileBytes); noc_async_read_barrier();"},
                says="the budget is",
            ),
            WrongAnswer(
                "the weights stay for ever", {"cb_pop_front(kB, inner * kColumns);": ""}, "buffer 1"
            ),
        ],
    ),
]
