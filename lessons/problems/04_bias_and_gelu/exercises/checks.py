"""Problem 4."""

import math
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
SHAPE = 1024, 3840
TILES = SHAPE[0] * SHAPE[1] // 1024
TOLERANCE = 0.07
DRAM_READ_RATE, DRAM_WRITE_RATE = 8 * 47, 8 * 43  # bytes a cycle, over all banks
# Every value is a whole number of these steps, so a small table holds all the results.
STEP = 1 / 64
GELU = np.float32([v * (1 + math.erf(v / math.sqrt(2))) / 2 for v in np.arange(-256, 257) * STEP])


def check(trial: Trial) -> None:
    x_steps = trial.rng.integers(-159, 160, SHAPE, np.int16)
    bias_steps = trial.rng.integers(-96, 97, (1, SHAPE[1]), np.int16)
    x = trial.session.tensor(x_steps * np.float32(STEP), "bfloat16", "tile", name="x")
    bias = trial.session.tensor(bias_steps * STEP, "bfloat16", "tile", name="bias")
    out = score(trial, x, bias, doing="gelu(x + bias)").result
    if not (
        isinstance(out, km.Tensor) and out.in_dram and (out.shape, out.layout) == (SHAPE, "tile")
    ):
        raise WrongResult(
            f"solve must return a tensor in DRAM, of the shape {SHAPE} and in the tile layout."
        )
    got, expected = out.read(), GELU[x_steps + bias_steps + 256]
    close = np.isclose(got, expected, rtol=0, atol=TOLERANCE)
    if not close.all():
        trial.expect_tiles(out, np.where(close, got, expected), "the result")


SILVER_KERNELS = [*HERE.glob("silver/*.cpp"), HERE / "silver/handlers.h"]

EXERCISES = [
    Problem(
        id="P4",
        title="Bias and GELU",
        after=23,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("both steps in one register, on every core", HERE / "bronze", 69_477),
            Reference("read the bias once", HERE / "silver", 48_268),
            Reference("write a smaller format", [HERE / "gold/host.py", *SILVER_KERNELS], 37_727),
        ],
        limit=TILES * 2048 // DRAM_READ_RATE + TILES * 1088 // DRAM_WRITE_RATE,
        limit_is="read x from DRAM, and write a result of 1,088 bytes a tile",
        hints=[
            "Page `p` of `x` needs page `p % 120` of `bias`. `add_tiles_bcast_rows` leaves their "
            "sum in a dest register, and `gelu_tile` changes that register in place.",
            "Bronze: use all 120 cores, and move several tiles to a barrier. Make each buffer hold "
            "two blocks, so that the movers work while compute does.",
            "Silver: count the tiles that cross the NoC. The bias has 120, so why are 3,840 of "
            "them read? Choose each core's tiles so that they all need the same tile of the bias.",
            "Gold: DRAM is the limit, and only fewer bytes can help. You choose the result's "
            "format, and the tolerance is wider than `bfloat16` needs. Lesson 22 has a smaller "
            "one. Remember that its pages are not 2,048 bytes apart in a buffer.",
        ],
        wrong_answers=[
            WrongAnswer(
                "ReLU for GELU", {"gelu.h": "relu.h", "gelu_tile": "relu_tile"}, says="are wrong"
            ),
            WrongAnswer("nothing returned", {"    return out\n": ""}, says="must return a tensor"),
        ],
    )
]
