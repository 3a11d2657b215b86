"""The exercises of lesson 36."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_warmest(trial):
    kernel = trial.compile(SPAN=32)
    ragged = int(trial.rng.integers(66, 96))
    for days, highest in [(ragged, -5), (65, -200), (ragged, 40), (64, -5)]:
        degrees = trial.rng.uniform(highest - 60, highest, (1, days)).astype(np.float32)
        expected = np.maximum.reduceat(degrees, range(0, days, 32), axis=1)
        peaks = np.full_like(expected, np.nan)
        doing = f"the peaks of {days} days below {highest} degrees, with SPAN = 32"
        trial.launch(kernel, peaks.size, degrees, peaks, doing=doing)
        trial.expect_close(peaks, expected, "peaks")


def check_grain(trial):
    raw, error = trial.rng.random((32, 32), np.float32), trial.rng.random((32, 1), np.float32)
    out = np.full_like(raw, np.nan)
    doing = "corrected readings, with no extra lines"
    launch = trial.launch(trial.compile(), 32, raw, error, out, doing=doing)
    trial.expect_close(out, raw - error, "out")
    for number in range(32):
        for access in (each for step in launch.steps(number) for each in step.accesses):
            if access.extra_lines:
                raise WrongResult(
                    f"The numbers are right, but in CTA {number}, {access} touches "
                    f"{len(access.lines)} lines, with {len(access.extra_lines)} extra."
                )
            if access.tensor != "error" and np.prod(access.shape) < 32:
                raise WrongResult(f"The numbers are right, but {access} leaves lanes idle.")


EXERCISES = [
    Exercise(
        id="36.1",
        title="No false thaw",
        file_name="warmest.ph",
        starter=HERE / "warmest/starter.ph",
        solution=HERE / "warmest/solution.ph",
        check=check_warmest,
        hints=[
            "An element is real if its day is less than `N`. Its day is `first + iota(1)`.",
            "Assign to the tile again: `part = where(..., part, -273.15)`.",
        ],
        wrong_answers=[
            WrongAnswer("forgets where it starts", {"first + iota": "iota"}, says="are wrong"),
            WrongAnswer("keeps one zero", {"< N": "<= N"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="36.2",
        title="With the grain",
        file_name="correct.ph",
        starter=HERE / "grain/starter.ph",
        solution=HERE / "grain/solution.ph",
        check=check_grain,
        hints=[
            "A row of 32 floats is exactly one line. Give each CTA a station instead of a day.",
            "A station has one error, the point `error[station, 0]`.",
        ],
        wrong_answers=[
            WrongAnswer("uses one error", {"error[station, 0]": "error[0, 0]"}, says="are wrong")
        ],
    ),
]
