"""The exercises of lesson 21."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/writer.cpp"]


def check_product(trial: Trial, transposed: bool) -> None:
    rows, inner, columns = trial.rng.permutation([2, 3, 4]).tolist()
    # No sum of 128 such products is too large for bfloat16 to hold exactly.
    a = trial.rng.integers(-1, 2, (32 * rows, 32 * inner))
    b = trial.rng.integers(-2, 3, (32 * inner, 32 * columns))
    stored = [a, b.T if transposed else b, np.zeros_like(a @ b)]
    tensors = [trial.session.tensor(matrix, "bfloat16", "tile") for matrix in stored]
    pages = {0: 2 * inner, 1: 2, 16: 2}
    with trial.running(
        buffers=[km.Buffer(i, "bfloat16", tensors[0].page_bytes, n) for i, n in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], tensors[0].accessor_args()),
    ) as run:
        args = [*(tensor.address for tensor in tensors), rows, inner, columns]
        trial.command(run, "multiply", args, f"rows = {rows}, inner = {inner}, columns = {columns}")
    trial.expect_tiles(tensors[2], a @ b, "the product")


EXERCISES = [
    Exercise(
        id="21.1",
        title="Times the transpose",
        file_name="reader.cpp",
        starter=HERE / "transposed/starter.cpp",
        solution=HERE / "transposed/solution.cpp",
        given=[*GIVEN, HERE / "transposed/compute.cpp"],
        check=lambda trial: check_product(trial, transposed=True),
        hints=[
            "A column of `B.T` is a row of `B`.",
            "Walk along row `column` of `B`, just as the line above walks along row `row` of `A`.",
        ],
        wrong_answers=[
            WrongAnswer("always the first row", {"column * inner + k": "k"}, "are wrong")
        ],
    ),
    Exercise(
        id="21.2",
        title="Fetch each row once",
        file_name="compute.cpp",
        starter=HERE / "reuse/starter.cpp",
        solution=HERE / "reuse/solution.cpp",
        given=[*GIVEN, HERE / "reuse/reader.cpp"],
        check=lambda trial: check_product(trial, transposed=False),
        hints=[
            "You need three loops: rows, columns and terms. Wait for `inner` pages of `kLeft` "
            "at the start of a row, and pop them at its end.",
            "While the row stays in its buffer, term `k` uses tile `k` of `kLeft`. "
            "`kRight` is still popped after every term, so its tile is always 0.",
        ],
        wrong_answers=[
            WrongAnswer("always the front tile", {"k, 0, 0);": "0, 0, 0);"}, "are wrong"),
            WrongAnswer("counts both", {"k, 0, 0);": "k, k, 0);"}, "compute.cpp:"),
        ],
    ),
]
