"""Problem 1: the Mandelbrot set, with the work shared evenly."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference, built_on
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
ROWS, COLUMNS, MOST_STEPS = 120, 196, 256
LEFT, TOP, PITCH, DRIFT = -6600, -4500, 45, 100
# The pixels that escape in the scored view take this many steps. The others could be spotted
# without stepping. A step has three multiplications of 2 cycles each.
ESCAPING_STEPS = 129_881
LIMIT = ESCAPING_STEPS * 3 * 2 // 600


def mandelbrot(left: int, top: int, pitch: int) -> np.ndarray:
    going = np.arange(ROWS * COLUMNS)
    cx, cy = left + going % COLUMNS * pitch, top + going // COLUMNS * pitch
    x, y, steps = np.zeros((3, ROWS * COLUMNS), int)
    for _ in range(MOST_STEPS):
        steps[going] += 1
        x, y = ((x * x - y * y) >> 12) + cx[going], ((2 * x * y) >> 12) + cy[going]
        stays = x * x + y * y <= 4 * 4096 * 4096
        x, y, going = x[stays], y[stays], going[stays]
    return steps.reshape(ROWS, COLUMNS)


def check(trial: Trial) -> None:
    left = LEFT + int(trial.rng.integers(-DRIFT, DRIFT + 1))
    top = TOP + int(trial.rng.integers(-DRIFT, DRIFT + 1))
    pitch = PITCH + int(trial.rng.integers(-1, 2))
    session = trial.session
    words = np.tile([left, top, pitch, 0], (ROWS, 1))
    view = session.tensor(words, "int32", shard_grid=session.grid, name="view")
    junk = np.full((ROWS, COLUMNS), 999)
    picture = session.tensor(junk, "uint32", shard_grid=session.grid, name="picture")
    score(trial, view, picture, doing=f"the view with left {left}, top {top} and pitch {pitch}")
    trial.expect_close(picture.read(), mandelbrot(left, top, pitch), "picture", tolerance=0)


EXERCISES = [
    Problem(
        id="P1",
        title="A balanced Mandelbrot",
        after=14,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference("Deal the pixels out like cards", built_on(HERE, "bronze"), 436_174),
            Reference(
                "Paint on all five CPUs of a core", built_on(HERE, "bronze", "silver"), 102_294
            ),
            Reference(
                "Spend fewer cycles on each step",
                built_on(HERE, "bronze", "silver", "gold"),
                74_949,
            ),
        ],
        limit=LIMIT,
        limit_is="do the escaping pixels' multiplications on its 600 CPUs",
        hints=[
            "For a right answer, let each core paint the row that it holds. Take "
            "`steps_to_escape` from lesson 1, and read the view as `const int left = "
            "km::l1(view)[0];`, so that a negative number stays negative.",
            "For bronze: the slow rows lie together, so a few cores get them all. Cut the picture "
            "into pieces of four pixels, number the pieces along the rows, and let core `n` paint "
            "pieces `n`, `n + 120`, `n + 240` and so on into a tensor of your own. Then write "
            "each piece to the core that holds its row.",
            "For silver: four of a core's five CPUs have nothing to do, and any of them can run "
            "your loop. A compute kernel is compiled three times, with the macro "
            "`COMPILE_FOR_TRISC` as 0, 1 and 2, so its three CPUs can tell themselves apart. Deal "
            "the core's pixels to the five one at a time, since whole pieces share out less "
            "evenly. Compute cannot use the NoC, so send the pieces in a second, exclusive "
            "command.",
            "For gold: count the cycles of one step. Only 6 go to multiplying, and the loop's own "
            "counting and jumping cost nearly as much. With a constant limit, `#pragma GCC unroll "
            "16` before a `for` has the compiler write sixteen steps in a row. And `(2 * x * y) "
            ">> 12` can be done with one instruction less.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a step too few",
                {"kLimit = 256": "kLimit = 255"},
                "it is 255 and should be 256",
            ),
            WrongAnswer(
                "pieces placed by pixels, not bytes",
                {"place.column * 4)": "place.column)"},
                "misaligned-transfer",
            ),
        ],
    )
]
