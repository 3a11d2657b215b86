"""Problem 10."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
ROWS, LENGTH = 128, 30_720
TOLERANCE, NEGLIGIBLE = 0.04, 1e-12
DRAM_READ_RATE, DRAM_WRITE_RATE = 8 * 47, 8 * 43  # bytes a cycle, over all banks


def scores(rng: np.random.Generator) -> np.ndarray:
    """Halves, whose differences are exact. Rows lie far apart, and a few have one huge score."""
    halves = rng.integers(-6, 7, (ROWS, LENGTH // 32, 32), np.int16)
    halves += rng.integers(-6, 7, (ROWS, LENGTH // 32, 1), np.int16)
    halves = halves.reshape(ROWS, LENGTH)
    levels = rng.integers(-230, 231, ROWS, np.int16)
    favoured = rng.permutation(ROWS)[: ROWS // 4]
    levels[favoured] = rng.integers(-60, 1, len(favoured))
    halves[favoured, rng.integers(0, LENGTH, len(favoured))] = 240
    return (halves + levels[:, None]) * np.float32(0.5)


def check(trial: Trial) -> None:
    values = scores(trial.rng)
    x = trial.session.tensor(values, "bfloat16", "tile", name="x")
    out = trial.session.tensor(np.full_like(values, 7), "bfloat16", "tile", name="out")
    score(trial, x, out, doing="the softmax of x")
    # The floor keeps numpy away from denormals, which are slow.
    e = np.exp(np.maximum(values - values.max(axis=1, keepdims=True), -60))
    got, expected = out.read(), e / e.sum(axis=1, keepdims=True)
    close = np.isclose(got, expected, rtol=TOLERANCE, atol=NEGLIGIBLE)
    if not close.all():
        trial.expect_tiles(out, np.where(close, got, expected), "out")


SHARED = [*HERE.glob("common/*")]
SHARED += [
    HERE / "bronze" / name for name in ("steps.h", "maximum.cpp", "sums.cpp", "reciprocal.cpp")
]
THREE_SWEEPS = [*SHARED, HERE / "bronze/finish.cpp"]
BYTES = ROWS * LENGTH * 2

EXERCISES = [
    Problem(
        id="P10",
        title="Softmax of long rows",
        after=42,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference(
                "three sweeps, a core to a strip",
                [HERE / "bronze/host.py", *THREE_SWEEPS],
                1_387_352,
            ),
            Reference(
                "cut the rows into pieces", [HERE / "silver/host.py", *THREE_SWEEPS], 119_057
            ),
            Reference(
                "one sweep, and the pieces stay in L1",
                [HERE / "gold/host.py", HERE / "gold/scale.cpp", *SHARED],
                100_288,
            ),
        ],
        limit=BYTES // DRAM_READ_RATE + BYTES // DRAM_WRITE_RATE,
        limit_is="read x from DRAM once, and write the result",
        hints=[
            "Bronze: give each strip a core, and read it three times: for the maxima, for the sums "
            "of the exponentials, and to write the result. To sum a whole strip, make one tile of "
            "sums for every 32 tiles, and then fold those 30 tiles.",
            "Silver: 116 cores are idle. Cut each strip into 30 pieces. A piece's core writes its "
            "maxima to a tensor of your own, and a short launch joins each strip's 30 tiles. Do "
            "the same for the sums.",
            "A tile reduce leaves zeros beside column 0. If you fold such tiles again, the zeros "
            "beat every negative maximum. First spread column 0 over the tile, for example with "
            "`mul_tiles_bcast_cols` on a tile of ones.",
            "Gold: a piece is only 64 KiB. Read it into a buffer that lies on a tensor in L1, and "
            "it is still there at the next launch. Keep its exponentials in the same way.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the maximum of the first tiles only",
                {"reduce_tile<PoolType::MAX": "if (i < 32) reduce_tile<PoolType::MAX"},
                says="are wrong",
            ),
        ],
    )
]
