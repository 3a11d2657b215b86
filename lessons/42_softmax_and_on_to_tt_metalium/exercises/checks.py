"""The exercises of lesson 42."""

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
    x: np.ndarray,
    scaler: float,
    length: int,
    expected: np.ndarray,
    **tolerance: float,
) -> None:
    strips, width = (size // 32 for size in x.shape)
    arrays = (x, np.full((32, 32), scaler), np.full(x.shape, POISON))
    tensors = [trial.session.tensor(data, "bfloat16", "tile") for data in arrays]
    pages = {0: width, 1: 1, 16: width, 24: 1, 25: width, 26: 1}
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], tensors[0].accessor_args()),
    ) as run:
        args = [*(tensor.address for tensor in tensors), width, length]
        for _ in range(2):  # the second shows what the first left in the buffers
            trial.command(run, 1, args, f"rows of {length} values", group=(0, strips))
    got = tensors[2].read()
    close = np.isclose(got, expected, **tolerance)
    trial.expect_tiles(tensors[2], np.where(close, got, expected), f"the rows of {length}")


def check_centre(trial: Trial) -> None:
    for length in (32, 128):
        x = trial.rng.integers(-4, 5, (64, length)) + trial.rng.integers(-8, 9, (64, 1))
        centred = x - x.mean(axis=1, keepdims=True)
        check_strips(trial, x, 1 / length, length, centred, rtol=0, atol=0.2)


def check_ragged(trial: Trial) -> None:
    for length in (int(trial.rng.integers(1, 16)), int(trial.rng.integers(81, 96)), 64):
        # Some rows are far below zero, so that zeros will not do as a mask.
        scores = trial.rng.integers(-4, 5, (64, length)) / 2 + trial.rng.integers(-60, 9, (64, 1))
        e = np.exp(scores - scores.max(axis=1, keepdims=True))
        padding = ((0, 0), (0, -length % 32))
        expected = np.pad(e / e.sum(axis=1, keepdims=True), padding)
        x = np.pad(scores, padding, constant_values=POISON)
        check_strips(trial, x, 1, length, expected, rtol=0.04, atol=1e-6)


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
        wrong_answers=[WrongAnswer("the wrong axis", {"bcast_cols": "bcast_rows"}, "are wrong")],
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
        ],
    ),
]
