"""The exercises of lesson 21."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/writer.cpp"]


def check_commands(
    trial: Trial, inner: int, shapes: list[tuple[int, int]], transposed: bool
) -> None:
    """One run, with a command for each shape: its rows and its columns."""
    # Sums of these products stay far below 256, so bfloat16 holds them exactly.
    pairs = [
        (
            trial.rng.integers(-1, 2, (32 * rows, 32 * inner)),
            trial.rng.integers(-2, 3, (32 * inner, 32 * columns)),
        )
        for rows, columns in shapes
    ]
    stored = [[a, b.T if transposed else b, np.zeros((len(a), len(b.T)))] for a, b in pairs]
    tensors = [[trial.session.tensor(one, "bfloat16", "tile") for one in each] for each in stored]
    like, pages = tensors[0][0], {0: 2 * inner, 1: 2, 16: 2}
    asked = [f"rows = {rows}, inner = {inner}, columns = {columns}" for rows, columns in shapes]
    with trial.running(
        buffers=[km.Buffer(i, "bfloat16", like.page_bytes, n) for i, n in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], like.accessor_args()),
    ) as run:
        for (rows, columns), three, doing in zip(shapes, tensors, asked, strict=True):
            args = [*(tensor.address for tensor in three), rows, inner, columns]
            trial.command(run, "multiply", args, doing)
    for (a, b), (_, _, product), what in zip(pairs, tensors, asked, strict=True):
        trial.expect_tiles(
            product, a.astype(np.float32) @ b.astype(np.float32), f"the product ({what})"
        )


def check_product(trial: Trial, transposed: bool) -> None:
    rows, inner, columns = trial.rng.permutation([2, 3, 4]).tolist()
    many = int(trial.rng.integers(5, 10))
    check_commands(trial, inner, [(rows, columns), (1, 2)], transposed)
    check_commands(trial, 1, [(2, many)], transposed)
    check_commands(trial, many, [(3, 1)], transposed)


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
            WrongAnswer(
                "keeps the last row",
                {"cb_pop_front(kLeft": "if (row + 1 < rows) cb_pop_front(kLeft"},
                says="are wrong",
            ),
        ],
    ),
]
