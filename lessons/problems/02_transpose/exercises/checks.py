"""Problem 2: the transpose of a matrix that is stored by rows."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference, built_on
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
ROWS, COLUMNS = 960, 1536
BYTES = ROWS * COLUMNS * 2
# Each of the eight DRAM banks reads 47 bytes a cycle, or writes 43.
LIMIT = BYTES // (8 * 47) + BYTES // (8 * 43)


def check(trial: Trial) -> None:
    # Either sign, four exponents and all seven bits of the fraction: bfloat16 holds each exactly.
    magnitudes = np.outer([1, 2, 4, 8], np.arange(128, 256)).ravel()
    choices = np.concatenate([magnitudes, -magnitudes]).astype(np.float32) / 64
    values = choices[trial.rng.integers(0, len(choices), (ROWS, COLUMNS), np.uint16)]
    x = trial.session.tensor(values, "bfloat16", name="x")
    out = trial.session.tensor(np.full((COLUMNS, ROWS), 999, np.float32), "bfloat16", name="out")
    score(trial, x, out, doing=f"the transpose of {ROWS} x {COLUMNS:,} values")
    trial.expect_close(out.read(), values.T, "out", tolerance=0)


EXERCISES = [
    Problem(
        id="P2",
        title="Transpose",
        after=23,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("Move squares, and turn them on a CPU", built_on(HERE, "bronze"), 305_192),
            Reference(
                "Turn each square on the compute units", built_on(HERE, "bronze", "silver"), 31_275
            ),
            Reference(
                "Move longer pieces of each row", built_on(HERE, "bronze", "silver", "gold"), 26_319
            ),
        ],
        limit=LIMIT,
        limit_is="read and write every value once",
        hints=[
            "For bronze: cut `x` into squares of 32 x 32 values, twelve for each core. A square "
            "is 32 pieces of 64 bytes, one from each of its rows. Fetch them into one page, copy "
            "the values to a second page as `uint16_t` with row and column swapped, and write 32 "
            "pieces. The square at row `top` and column `left` goes to row `left` and column "
            "`top`.",
            "For silver: the profile shows a CPU that spends over ten cycles on each value, while "
            "DRAM is nearly idle. Put the page's example between your reader and your writer, "
            "with `transpose_init` and `transpose_tile` in place of the copy.",
            "For gold: every transfer has a header that takes a link as long as 64 bytes do, so "
            "half of what you send is headers. Squares of 64 x 64 make each piece twice as long, "
            "in both directions. Much larger squares leave a core only one, and then its reading "
            "and its writing cannot overlap.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the squares are moved but not turned",
                {"turned[column * kSide + row]": "turned[row * kSide + column]"},
                "The first is out[0, 1]",
            ),
        ],
    )
]
