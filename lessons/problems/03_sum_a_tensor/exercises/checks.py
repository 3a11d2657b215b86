"""Problem 3."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
DOWN, ACROSS = 64, 60  # in tiles
TOLERANCE = 0.02
DRAM_READ_RATE = 8 * 47  # bytes a cycle, from all banks


def values(rng: np.random.Generator) -> np.ndarray:
    """Large sums of tiles nearly cancel, so a part of x says nothing of the whole."""
    means = rng.uniform(1.1, 1.5, DOWN * ACROSS // 2)
    means = np.concatenate([means, -means])
    means[: rng.integers(34, 38)] *= -1
    means = -rng.permutation(means).astype(np.float32)
    means[[0, -1]] = 6, -4  # a loop that is one short misses one of these
    noise = rng.random((DOWN, 32, ACROSS, 32), np.float32) * 4 - 2
    return (means.reshape(DOWN, 1, ACROSS, 1) + noise).reshape(32 * DOWN, 32 * ACROSS)


def check(trial: Trial) -> None:
    x = trial.session.tensor(values(trial.rng), "bfloat16", "tile", name="x")
    out = trial.session.tensor(np.full((32, 32), -7), "bfloat16", "tile", name="out")
    score(trial, x, out, doing="the sum of x")
    got, expected = out.read()[0, 0], x.read().sum(dtype=np.float64)
    if not np.isclose(got, expected, rtol=TOLERANCE, atol=0):
        raise WrongResult(
            f"out[0, 0] is {got:,.0f}. It should be within {TOLERANCE:.0%} of {expected:,.0f}."
        )


SILVER_KERNELS = [HERE / "silver" / name for name in ("handlers.h", "movement.cpp", "compute.cpp")]

EXERCISES = [
    Problem(
        id="P3",
        title="Sum a tensor",
        after=23,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("one core, reading in blocks", HERE / "bronze", 221_633),
            Reference("both movers read", HERE / "silver", 141_376),
            Reference(
                "subtotals from many cores", [HERE / "gold/host.py", *SILVER_KERNELS], 40_443
            ),
        ],
        limit=DOWN * ACROSS * 2048 // DRAM_READ_RATE,
        limit_is="read x from DRAM once",
        hints=[
            "Start with one core. Acquire the dest registers once, call `reduce_tile` with "
            "`REDUCE_SCALAR` for every tile, and pack once at the end. The writer has one tile to "
            "write. If the total is far off, see whether you have set `fp32_dest_acc_en`.",
            "Bronze: compute needs about 34 cycles for a tile, but a read and its barrier take "
            "over 600. Start 32 reads before each barrier, into a buffer that holds two such "
            "blocks.",
            "Silver: compute still waits for the reader, while the writer has nothing to do. Let "
            "both movers read, as in lesson 23, with 64 tiles to a barrier.",
            "Gold: give each of many cores a share, and have it write its subtotal as one tile of "
            "a tensor of your own. That tensor needs summing too, and you have a program for that. "
            "How many cores does it take to keep DRAM busy?",
        ],
        wrong_answers=[
            WrongAnswer("a 16-bit dest", {'_en": True': '_en": False'}, says="should be within"),
            WrongAnswer(
                "one tile left out",
                {"reduce_tile<": "if (first + i != 3839) reduce_tile<"},
                says="should be within",
            ),
        ],
    )
]
