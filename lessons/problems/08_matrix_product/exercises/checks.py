"""Problem 8."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
ROWS, INNER, COLUMNS = 40, 24, 48  # in tiles
TOLERANCE = 0.025
SHARED = [HERE / "bronze/handlers.h", HERE / "bronze/moves.h"]
# Each tile crosses DRAM's 512 GB/s once. The matrix units need less, even at HiFi2.
BYTES = ROWS * INNER * 2048 + INNER * COLUMNS * 1088 + ROWS * COLUMNS * 2048
LIMIT = BYTES * 1350 // 512_000


def check_product(trial: Trial) -> None:
    rows, inner, columns = 32 * ROWS, 32 * INNER, 32 * COLUMNS
    inputs = trial.rng.standard_normal((rows, inner), np.float32)
    weights = trial.rng.standard_normal((inner, columns), np.float32) / inner**0.5
    a = trial.session.tensor(inputs, "bfloat16", "tile", name="a")
    b = trial.session.tensor(weights, "bfp8_b", "tile", name="b")
    c = trial.session.tensor(
        np.full((rows, columns), 512, np.float32), "bfloat16", "tile", name="c"
    )
    expected = a.read() @ b.read()
    score(trial, a, b, c, doing="the product")
    trial.expect_close(c.read(), expected, "c", TOLERANCE)


def with_shared(folder: str) -> list[Path]:
    names = ("host.py", "reader.cpp", "compute.cpp", "writer.cpp")
    return SHARED + [HERE / folder / name for name in names]


EXERCISES = [
    Problem(
        id="P8",
        title="A matrix product",
        after=42,
        starter=HERE / "starter",
        check=check_product,
        references=[
            Reference("blocks in wide registers, on every core", HERE / "bronze", 239_780),
            Reference("broadcast along rows and columns", with_shared("silver"), 69_937),
            Reference("inputs that stay in L1", with_shared("gold"), 44_057),
        ],
        limit=LIMIT,
        limit_is="read A and B once, and write C",
        hints=[
            "Bronze: give each core 4 by 4 tiles of C. Wide registers hold 2 by 2, so make four "
            "blocks, one after another, each as in step 3 of lesson 41.",
            "Silver: the profile shows DRAM at its peak. If all cores take their four blocks in "
            "the same order, a row of cores always wants the same tiles of A, and a column the "
            "same tiles of B.",
            "Gold: a core's four blocks use each of its tiles of A and B twice, and all those "
            "tiles fit in L1. Broadcast each once, into a window that holds them all, and pop "
            "nothing until the end. A wait counts from the buffer's front, so it must ask for "
            "all the pages up to the stretch that you need.",
        ],
        wrong_answers=[
            WrongAnswer(
                "narrow registers",
                {'"fp32_dest_acc_en": True': '"fp32_dest_acc_en": False'},
                says="are wrong",
            ),
        ],
    )
]
