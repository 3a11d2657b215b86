"""Problem 9."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
CORES, LENGTH = 120, 1024
ROWS = 32 * CORES
EPSILON = 0.001
TOLERANCE = 0.1
PACKER_RATE = 64  # bytes a cycle


def in_l1(trial: Trial, values: np.ndarray, name: str) -> km.Tensor:
    session = trial.session
    return session.tensor(values, "bfloat16", "tile", session.grid, shard="height", name=name)


def for_every_core(row: np.ndarray) -> np.ndarray:
    strips = np.zeros((ROWS, LENGTH), np.float32)
    strips[::32] = row
    return strips


def check(trial: Trial) -> None:
    rng = trial.rng
    # Each tile leans its own way, and the narrowest rows have a variance close to epsilon.
    spread = np.float32(2 ** rng.uniform(-4.5, 2, (ROWS, 1, 1)))
    lean = np.float32(rng.uniform(-1, 1, (ROWS, 1, 1)) + rng.uniform(-1, 1, (ROWS, 32, 1)))
    values = spread * (lean + 2 * rng.random((ROWS, 32, 32), np.float32) - 1)
    gain_row = np.float32(rng.integers(32, 97, LENGTH) / 64)
    shift_row = np.float32(rng.integers(-64, 65, LENGTH) / 64)
    x = in_l1(trial, values.reshape(ROWS, LENGTH), "x")
    gain = in_l1(trial, for_every_core(gain_row), "gain")
    shift = in_l1(trial, for_every_core(shift_row), "shift")
    out = in_l1(trial, np.full((ROWS, LENGTH), 77, np.float32), "out")
    stored = x.read()
    score(trial, x, gain, shift, out, doing="the layer norm of x")
    centred = stored - stored.mean(axis=1, keepdims=True)
    normal = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + EPSILON)
    trial.expect_close(out.read(), normal * gain_row + shift_row, "out", TOLERANCE)


SHARED = [HERE / "bronze" / name for name in ("host.py", "buffers.h", "steps.h", "reader.cpp")]
IN_BLOCKS = [*SHARED, HERE / "silver/sweeps.h"]

EXERCISES = [
    Problem(
        id="P9",
        title="Layer norm",
        after=42,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("seven sweeps, a tile at a time", HERE / "bronze", 20_324),
            Reference(
                "a block of dest registers", [*IN_BLOCKS, HERE / "silver/compute.cpp"], 11_747
            ),
            Reference("sums that grow in dest", [*IN_BLOCKS, HERE / "gold/compute.cpp"], 9_596),
        ],
        limit=ROWS * LENGTH * 2 // (CORES * PACKER_RATE),
        limit_is="pack every tile of the result once",
        hints=[
            "Bronze: make one sweep for each line of the numpy, each into a buffer of its own. A "
            "tile reduce with 1 / 1,024 in its scaler gives a mean. The mean and the scale belong "
            "to rows, so they need the `_bcast_cols` calls. The gain and the shift need "
            "`_bcast_rows`.",
            "Silver: look at pack's rows in the profile. Packing a tile takes 32 cycles, and the "
            "calls around it take longer than that. Fill all eight dest registers between one "
            "acquire and its commit, and reserve and push eight pages at once. Let a sweep "
            "start as soon as its first block is there.",
            "Gold: every call that unpacks costs 32 cycles, so count them. `mul_tiles` adds to its "
            "register, so the squares of a whole strip can become one tile without ever being "
            "packed. After `add_init(a, b, true)`, `add_tiles` does the same, two tiles to a call.",
        ],
        wrong_answers=[
            WrongAnswer("no epsilon", {"0x3A83126F": "0"}, says="are wrong"),
            WrongAnswer(
                "the squares of x itself",
                {"mul_tiles(kCentred, kCentred,": "mul_tiles(kIn, kIn,"},
                says="are wrong",
            ),
        ],
    )
]
