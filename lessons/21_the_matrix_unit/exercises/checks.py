"""The exercises of lesson 21."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/writer.cpp"]
FIDELITIES = ["LoFi", "HiFi2", "HiFi3", "HiFi4"]
SETTINGS = ["math_fidelity", "fp32_dest_acc_en"]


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


def is_exact(trial: Trial, left_bits: int, right_bits: int, settings: dict[str, object]) -> bool:
    """`B` is diagonal, so that each result is one product. The largest of all is among them."""
    a = trial.rng.integers(0, 2**left_bits, (32, 32))
    b = np.diag(trial.rng.integers(0, 2**right_bits, 32))
    a[0, 0], b[0, 0] = 2**left_bits - 1, 2**right_bits - 1
    left, right = (trial.session.tensor(one, "bfloat16", "tile") for one in (a, b))
    out = trial.session.tensor(np.zeros((32, 32)), "float32", "tile")
    tensors = {0: left, 1: right, 16: out}
    with trial.running(
        buffers=[km.Buffer(index, one.dtype, one.page_bytes, 1) for index, one in tensors.items()],
        compile_args={"reader": left.accessor_args(), "writer": out.accessor_args()},
        compute=settings,
    ) as run:
        args = [left.address, right.address, out.address, 1, 1, 1]
        trial.command(run, "multiply", args, f"a product with the settings {settings}")
    return np.array_equal(out.read(), a @ b)


def check_phases(trial: Trial) -> None:
    cases = [(7, 5), (7, 6), (8, 5), (8, 6), *trial.rng.integers(1, 9, (3, 2)).tolist()]
    for (left, right), settings in zip(cases, trial.call_each("settings", cases), strict=True):
        asked = f"The check asked for settings({left}, {right}), and got {settings!r}."
        if not isinstance(settings, dict) or not set(settings) <= set(SETTINGS):
            raise WrongResult(f"{asked}\nReturn a dict whose keys are among {SETTINGS}.")
        fidelity = settings.get("math_fidelity", "HiFi4")
        if fidelity not in FIDELITIES or settings.get(SETTINGS[1], False) not in (False, True):
            raise WrongResult(f"{asked}\nGive one of {FIDELITIES}, and True or False.")
        if not is_exact(trial, left, right, settings):
            raise WrongResult(f"{asked}\nWith those, some products are not exact.")
        if fidelity != FIDELITIES[2 * (left > 7) + (right > 5)]:
            raise WrongResult(f"{asked}\nThe products are exact, but fewer phases would do.")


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
    Exercise(
        id="21.3",
        title="Exact, and no slower than it must be",
        file_name="settings.py",
        starter=HERE / "phases/starter.py",
        solution=HERE / "phases/solution.py",
        given=[*GIVEN, HERE / "phases/reader.cpp", HERE / "phases/compute.cpp"],
        check=check_phases,
        hints=[
            'Look at the table of phases. When is "the rest of the left" nothing at all? And '
            '"the rest of the right"?',
            "The phases come in a fixed order, so to get the third you must have the second too.",
            "All four phases are not enough by themselves. How many bits has the product of two "
            "numbers, and how many does a dest register keep?",
        ],
        wrong_answers=[
            WrongAnswer("narrow dest registers", {": True": ": False"}, says="not exact"),
            WrongAnswer("one phase too many", {'"HiFi3"': '"HiFi4"'}, says="fewer phases"),
            WrongAnswer("skips the second phase", {'"HiFi3"': '"HiFi2"'}, says="not exact"),
        ],
    ),
]
