"""Problem 5: running totals across 120 cores."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference, built_on
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
SHAPE = 120 * 32, 32
VALUES = SHAPE[0] * SHAPE[1]
# Each of the eight DRAM banks reads 47 bytes a cycle, or writes 43.
LIMIT = VALUES // (8 * 47) + 4 * VALUES // (8 * 43)


def check(trial: Trial) -> None:
    tiles = trial.rng.integers(0, 8, (120, 32, 32))
    # A total of 0 must still be passed on, and the largest total must fit.
    empty, full = trial.rng.choice(119, 2, replace=False)
    tiles[empty], tiles[full] = 0, 7
    values = tiles.reshape(SHAPE)
    x = trial.session.tensor(values, "uint8", "tile", name="x")
    out = trial.session.tensor(np.full(SHAPE, 9_999_999), "uint32", "tile", name="out")
    score(trial, x, out, doing=f"the running totals of {VALUES:,} values")
    trial.expect_tiles(out, np.cumsum(values).reshape(SHAPE), "out")


EXERCISES = [
    Problem(
        id="P5",
        title="Prefix sum",
        after=29,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("Relay the totals from core to core", built_on(HERE, "bronze"), 94_687),
            Reference(
                "Double the distance in each round", built_on(HERE, "bronze", "silver"), 46_026
            ),
            Reference(
                "Make a tile's running totals by matrix products",
                built_on(HERE, "bronze", "silver", "gold"),
                11_464,
            ),
        ],
        limit=LIMIT,
        limit_is="read and write every value once",
        hints=[
            "For bronze: give each core one tile. All cores first add their own tile up, at the "
            "same time. Then relay one number along the cores, as in exercise 24.2: the sum of "
            "all the tiles so far. A core passes it on before it makes its own running totals, so "
            "that the next core need not wait for those.",
            "For silver: the relay is 119 hand-offs, one after another. Let every core send its "
            "sum to the core 1 further on, and add what it receives. Do that again with the "
            "distances 2, 4, 8 and so on, and seven rounds cover the card. Give each round its "
            "own slot and its own semaphore.",
            "For gold: what remains is the CPU's two loops over the tile. Try `t @ "
            "np.triu(np.ones((32, 32)))` in numpy: it is the running totals along each row of "
            "`t`. What each row lacks is the sum of all the rows above it, and two more products "
            "with constant matrices make that. The host can put those matrices in every core's "
            "L1.",
            "In full, a tile's running totals are `t @ upper + (lower @ t) @ ones`, where `lower` "
            "has ones below its diagonal. `lower @ t` is at most 217, so it can go through a "
            "`uint8` buffer. The last of the totals is what the writer needs for its rounds. It "
            "hands the carry back in a small buffer, and compute adds that on the vector unit.",
        ],
        wrong_answers=[
            WrongAnswer(
                "only the total of the core before",
                {"= carry + total;": "= total;"},
                "The first is at row 64, column 0",
            ),
            WrongAnswer(
                "numpy's order inside a tile",
                {"place_in_tile(row, column);": "row * 32 + column;"},
                "numbers of out are wrong",
            ),
        ],
    )
]
