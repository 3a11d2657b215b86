"""Problem 6: a 3 x 3 blur, repeated."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference, built_on
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
ROWS, COLUMNS, STEPS = 240, 128, 16
PIXELS = ROWS * COLUMNS
# Each of the eight DRAM banks reads 47 bytes a cycle, or writes 43.
# Each of the 120 vector units can round 32 values a cycle.
LIMIT = PIXELS // (8 * 47) + STEPS * PIXELS // (120 * 32) + PIXELS // (8 * 43)


def blur(picture: np.ndarray) -> np.ndarray:
    down = np.roll(picture, 1, axis=0) + 2 * picture + np.roll(picture, -1, axis=0)
    return (np.roll(down, 1, axis=1) + 2 * down + np.roll(down, -1, axis=1) + 8) // 16


def check(trial: Trial) -> None:
    # Noise alone would blur to an even grey, which hides mistakes. Some squares are pure white.
    squares = np.kron(
        trial.rng.integers(-100, 356, (ROWS // 8, COLUMNS // 8)), np.ones((8, 8), int)
    )
    picture = np.clip(squares + trial.rng.integers(-40, 41, (ROWS, COLUMNS)), 0, 255)
    x = trial.session.tensor(picture, "uint8", name="x")
    out = trial.session.tensor(np.full((ROWS, COLUMNS), 255), "uint8", name="out")
    score(trial, x, out, doing=f"{STEPS} blurs of a picture")
    for _ in range(STEPS):
        picture = blur(picture)
    trial.expect_close(out.read(), picture, "out", tolerance=0)


EXERCISES = [
    Problem(
        id="P6",
        title="Convolution with halos",
        after=29,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("One command for each step, through DRAM", built_on(HERE, "bronze"), 234_187),
            Reference(
                "Keep the rows in L1, and swap only halos",
                built_on(HERE, "bronze", "silver"),
                176_978,
            ),
            Reference(
                "Blur four pixels with each load",
                built_on(HERE, "bronze", "silver", "gold"),
                85_603,
            ),
        ],
        limit=LIMIT,
        limit_is="read the picture, round every pixel at every step, and write it",
        hints=[
            "For bronze: give each core two rows, and send one exclusive command for each step. A "
            "core reads its rows and the one on either side, and writes two. Let two tensors in "
            "DRAM take turns as the target. Do not load nine pixels for each result: a column's "
            "sum, `above + 2 * own + below`, serves three results in a row.",
            "For silver: every step pays for a command and for two trips to DRAM. Do all the "
            "steps in one command, and after each write your first and last rows straight into "
            "your neighbours' halos. Keep two copies of the rows and let them take turns, so that "
            "a neighbour which is a step ahead does not overwrite what you are reading. Count "
            "each neighbour's signals on its own semaphore, with `noc_semaphore_wait_min`.",
            "For gold: a load from L1 takes 8 cycles, whether it fetches one pixel or four. If "
            "`word` holds four, `word & 0x00FF00FF` and `(word >> 8) & 0x00FF00FF` hold two each, "
            "with room for their sums. One addition then works on two pixels. Or share the pixels "
            "among the core's five CPUs, as in problem 1.",
        ],
        wrong_answers=[
            WrongAnswer(
                "rounding down",
                {" + 8) / 16": ") / 16"},
                "numbers of out are wrong",
            ),
            WrongAnswer(
                "steps that overlap",
                {", exclusive=True": ""},
                "[race]",
            ),
        ],
    )
]
