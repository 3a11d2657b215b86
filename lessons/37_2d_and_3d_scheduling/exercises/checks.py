"""The exercises of lesson 37."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_schedule(trial):
    planes = (2, int(trial.rng.integers(3, 6)), 2)
    calls = [((3, 1, 1), [0]), ((2, 3, 1), [0, 1, 2]), ((1, 2, 4), [7, 2])]
    calls.append((planes, trial.rng.permutation(planes[1] * 2).tolist()))
    for (grid, ids), got in zip(calls, trial.call_each("positions", calls), strict=True):
        rows = list(np.ndindex(grid[2], grid[1]))
        expected = [(x, *rows[number][::-1]) for number in ids for x in range(grid[0])]
        listed = isinstance(got, list) and all(isinstance(each, list | tuple) for each in got)
        if not listed or not all(len(each) == 3 for each in got):
            raise WrongResult("The check asked for a list of (x, y, z).")
        if [tuple(each) for each in got] != expected:
            raise WrongResult(
                f"The check asked for slices {ids} of the grid {grid}.\n"
                f"They run {expected},\nbut your function gave {got}."
            )


def check_product(trial):
    m, k, n = (int(trial.rng.integers(low, low + 7)) for low in (9, 25, 17))
    a, b = (trial.rng.integers(-4, 5, shape).astype(np.float32) for shape in [(m, k), (k, n)])
    c = np.full((m, n), np.nan, np.float32)
    doing = f"a {m} x {k} matrix times a {k} x {n}, with SIDE = 8"
    trial.launch(trial.compile(SIDE=8), (3, 2), a, b, c, doing=doing)
    trial.expect_close(c, a @ b, "c")


def check_motion(trial):
    frames, height, width = (int(trial.rng.integers(low, low + 3)) for low in (3, 10, 18))
    film = trial.rng.integers(0, 256, (frames, height, width)).astype(np.float32)
    moved = np.full_like(film, np.nan)
    doing = f"the motion in {frames} frames of {height} x {width}, with SIDE = 8"
    trial.launch(trial.compile(SIDE=8), (3, 2, frames), film, moved, doing=doing)
    trial.expect_close(moved, np.diff(film, axis=0, prepend=0), "moved")


EXERCISES = [
    Exercise(
        id="37.1",
        title="Be the scheduler",
        file_name="schedule.py",
        starter=HERE / "schedule/starter.py",
        solution=HERE / "schedule/solution.py",
        check=check_schedule,
        hints=["A plane has `gy` slices. How many whole planes come before this slice?"],
        wrong_answers=[
            WrongAnswer("divides by gz", {"// gy": "// _gz"}, says="your function gave")
        ],
    ),
    Exercise(
        id="37.2",
        title="A product of any size",
        file_name="product.ph",
        starter=HERE / "product/starter.ph",
        solution=HERE / "product/solution.ph",
        check=check_product,
        hints=[
            "Keep the blur's first three lines and its store, and change the loop.",
            "At step `k`, take columns `k :+ SIDE` of `a`, and the same rows of `b`.",
        ],
        wrong_answers=[WrongAnswer("keeps only the last step", {"+=": "="}, says="are wrong")],
    ),
    Exercise(
        id="37.3",
        title="What moved",
        file_name="motion.ph",
        starter=HERE / "motion/starter.ph",
        solution=HERE / "motion/solution.ph",
        check=check_motion,
        hints=[
            "The subscripts go frame, row, column: z, y, x.",
            "`frame - 1 :+ 1` is a slice, so before the first frame it gives zeros.",
        ],
        wrong_answers=[WrongAnswer("looks ahead", {"frame - 1": "frame + 1"}, says="are wrong")],
    ),
]
