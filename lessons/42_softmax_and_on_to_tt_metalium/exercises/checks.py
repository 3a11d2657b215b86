"""The exercises of lesson 42."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
POISON = 1000


def given(kernel: str) -> list[Path]:
    names = ("buffers.h", "softmax.h", "strips.h", "writer.cpp", kernel)
    return [HERE / "given" / name for name in names]


def check_strips(
    trial: Trial,
    make: Callable[[tuple[int, int]], tuple[np.ndarray, np.ndarray]],
    scaler: float,
    length: int,
    **tolerance: float,
) -> None:
    """`make` gives an input of a shape, padded, and its result."""
    # The second command shows what the first left in the buffers.
    jobs = [make((32 * strips, length)) for strips in (2, 1)]
    width = -(-length // 32)
    ones = trial.session.tensor(np.full((32, 32), scaler), "bfloat16", "tile")
    inputs = [trial.session.tensor(x, "bfloat16", "tile") for x, _ in jobs]
    outputs = [trial.session.tensor(np.full(x.shape, POISON), "bfloat16", "tile") for x, _ in jobs]
    pages = {0: width, 1: 1, 16: width, 24: 1, 25: width, 26: 1}
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], ones.accessor_args()),
    ) as run:
        for x, output in zip(inputs, outputs, strict=True):
            args = [x.address, ones.address, output.address, width, length]
            trial.command(run, 1, args, f"rows of {length} values", group=(0, x.shape[0] // 32))
    for (_, expected), output in zip(jobs, outputs, strict=True):
        got = output.read()
        close = np.isclose(got, expected, **tolerance)
        trial.expect_tiles(output, np.where(close, got, expected), f"the rows of {length}")


def check_centre(trial: Trial) -> None:
    def make(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        # A long sum is rounded often, so it is kept small.
        most = 8 if shape[1] <= 128 else 3
        x = trial.rng.integers(-4, 5, shape) + trial.rng.integers(-most, most + 1, (shape[0], 1))
        return x, x - x.mean(axis=1, keepdims=True)

    for width in (1, *trial.rng.integers([2, 9], [5, 12]).tolist()):
        check_strips(trial, make, 1 / (32 * width), 32 * width, rtol=0, atol=0.2)


def check_ragged(trial: Trial) -> None:
    def make(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        # Some rows are far below zero, so that neither zeros nor -100 will do as a mask.
        scores = trial.rng.integers(-4, 5, shape) / 2 + trial.rng.integers(-120, 9, (shape[0], 1))
        e = np.exp(scores - scores.max(axis=1, keepdims=True))
        padding = ((0, 0), (0, -shape[1] % 32))
        expected = np.pad(e / e.sum(axis=1, keepdims=True), padding)
        return np.pad(scores, padding, constant_values=POISON), expected

    # The padding starts in the left faces and in the right, of the first tile and of a later one.
    for length in (*trial.rng.integers([1, 17, 33, 81], [16, 32, 49, 96]).tolist(), 64, 65):
        check_strips(trial, make, 1, length, rtol=0.04, atol=1e-6)


EXERCISES = [
    Exercise(
        id="42.1",
        title="Centre the rows",
        file_name="compute.cpp",
        starter=HERE / "centre/starter.cpp",
        solution=HERE / "centre/solution.cpp",
        given=given("reader.cpp"),
        check=check_centre,
        hints=[
            "These are softmax's first two passes, with a sum for the maximum and no `exp`.",
            "`fold_rows` would take the sum's reciprocal, so write the reduce out. "
            "Then wait for `kMax` before you read it, and pop it at the end.",
        ],
        wrong_answers=[
            WrongAnswer("the wrong axis", {"bcast_cols": "bcast_rows"}, "are wrong"),
            WrongAnswer(
                "four tiles at most",
                {"reduce_tile<": "if (i < 4) reduce_tile<"},
                says="are wrong",
            ),
        ],
    ),
    Exercise(
        id="42.2",
        title="Rows of any length",
        file_name="reader.cpp",
        starter=HERE / "ragged/starter.cpp",
        solution=HERE / "ragged/solution.cpp",
        given=given("compute.cpp"),
        check=check_ragged,
        hints=[
            "The exponential of `kVeryNegative` is 0. Store it in every column of the padding.",
            "Column `c` is in tile `c / 32`. A face has 256 values, and each of its rows 16.",
        ],
        wrong_answers=[
            WrongAnswer("zeros for a mask", {"0xC700": "0"}, says="are wrong"),
            WrongAnswer(
                "no faces",
                {"face * 256 + row % 16 * 16 + column % 16": "row * 32 + column % 32"},
                says="are wrong",
            ),
            WrongAnswer("-100 for a mask", {"0xC700": "0xC2C8"}, says="are wrong"),
            WrongAnswer(
                "a wrong tile for column 65",
                {"column / 32 * 1024": "column / 33 * 1024"},
                says="are wrong",
            ),
        ],
    ),
]
