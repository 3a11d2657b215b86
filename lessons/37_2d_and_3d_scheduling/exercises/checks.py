"""The exercises of lesson 37."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_schedule(trial):
    calls = [((3, 1, 1), [0]), ((2, 3, 1), [0, 1, 2]), ((1, 2, 4), [7, 2]), ((2, 1, 3), [2, 0, 1])]
    for grid in trial.rng.integers(2, [6, 7, 6], (4, 3)).tolist():
        calls.append((tuple(grid), trial.rng.permutation(grid[1] * grid[2])[:8].tolist()))
    results = trial.call_each("positions", calls, simplify=True)
    for (grid, ids), got in zip(calls, results, strict=True):
        rows = list(np.ndindex(grid[2], grid[1]))
        expected = [(x, *rows[number][::-1]) for number in ids for x in range(grid[0])]
        listed = isinstance(got, list) and all(isinstance(each, list) for each in got)
        if not listed or not all(len(each) == 3 for each in got):
            raise WrongResult("The check asked for a list of (x, y, z).")
        if (got := list(map(tuple, got))) != expected:
            raise WrongResult(
                f"The check asked for grid slices {ids} of the grid {grid}.\n"
                f"They run {expected},\nbut your function gave {got}."
            )


def multiply(trial, side, m, k, n):
    """Returns the slices of `a` that the first CTA loaded."""
    a, b = (trial.rng.integers(-4, 5, shape).astype(np.float32) for shape in [(m, k), (k, n)])
    c = np.full((m, n), np.nan, np.float32)
    doing = f"a {m} x {k} matrix times a {k} x {n}, with SIDE = {side}"
    grid = -(-n // side), -(-m // side)
    launch = trial.launch(trial.compile(SIDE=side), grid, a, b, c, doing=doing)
    trial.expect_close(c, a @ b, "c")
    trial.expect_shared(launch, "c", side * side)
    return [each for step in launch.steps(0) for each in step.accesses if each.tensor == "a"]


def check_product(trial):
    m, k, n, small, long = trial.rng.integers([9, 25, 17, 1, 65], [16, 32, 24, 5, 90]).tolist()
    walks = {8: multiply(trial, 8, m, k, n), 5: multiply(trial, 5, 15, long, small)}
    short = multiply(trial, 5, small, small, 10)
    multiply(trial, 8, 8, 16, 8)
    for side, loads in walks.items():
        if (widest := max(load.shape[1] for load in loads)) != side:
            raise WrongResult(
                f"The numbers are right, but with SIDE = {side} a CTA takes {widest} columns of "
                "`a` at a time. Walk along K in steps of SIDE."
            )
    if len(short) >= len(walks[5]):
        raise WrongResult(
            f"The numbers are right, but the walk is as long for K = {small} as for K = {long}, "
            "so it cannot be right for every K."
        )


def check_motion(trial):
    # Frames, heights and widths.
    lowest, beyond = [[3, 10, 18], [1, 11, 1], [6, 5, 10]], [[6, 13, 21], [3, 20, 5], [9, 6, 11]]
    for side, shape in zip((8, 5, 5), trial.rng.integers(lowest, beyond).tolist(), strict=True):
        frames, height, width = shape
        film = trial.rng.integers(0, 256, shape).astype(np.float32)
        moved = np.full_like(film, np.nan)
        doing = f"the motion in {frames} frames of {height} x {width}, with SIDE = {side}"
        grid = -(-width // side), -(-height // side), frames
        launch = trial.launch(trial.compile(SIDE=side), grid, film, moved, doing=doing)
        trial.expect_close(moved, np.diff(film, axis=0, prepend=0), "moved")
        trial.expect_shared(launch, "moved", side * side)


EXERCISES = [
    Exercise(
        id="37.1",
        title="Be the scheduler",
        file_name="schedule.py",
        starter=HERE / "schedule/starter.py",
        solution=HERE / "schedule/solution.py",
        check=check_schedule,
        bug_hunt=True,
        hints=["A plane has `gy` grid slices. How many whole planes come before this one?"],
        wrong_answers=[
            WrongAnswer("divides by gz", {"// gy": "// _gz"}, says="your function gave"),
            WrongAnswer(
                "knows two planes",
                {"slice_id // gy": "min(slice_id // gy, 3) if gy < 3 else int(slice_id >= gy)"},
                says="your function gave",
            ),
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
        wrong_answers=[
            WrongAnswer("keeps only the last step", {"+=": "="}, says="are wrong"),
            WrongAnswer(
                "one wide dot",
                {"range(0, K, SIDE)": "range(0, 1)", "k :+ SIDE": "0 :+ 128"},
                says="in steps of SIDE",
            ),
            WrongAnswer("walks a fixed way", {"range(0, K,": "range(0, 128,"}, says="for every K"),
        ],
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
        wrong_answers=[
            WrongAnswer("looks ahead", {"frame - 1": "frame + 1"}, says="are wrong"),
            WrongAnswer(
                "the side as a number", {"= SIDE *": "= 8 *", ":+ SIDE": ":+ 8"}, says="Its share"
            ),
        ],
    ),
]
