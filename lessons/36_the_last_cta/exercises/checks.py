"""The exercises of lesson 36."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_warmest(trial):
    for span in (32, 20):
        kernel = trial.compile(SPAN=span)
        ragged, few = trial.rng.integers([2 * span + 2, 1], [3 * span, span]).tolist()
        # The days, and the range of their temperatures. The last have a day at exactly 0.
        for days, lowest, highest in [
            (ragged, -65, -5),
            (span * int(trial.rng.integers(2, 7)) + 1, -273.15, -273.1),
            (ragged, -20, 40),
            (2 * span, -65, -5),
            (few, -65, -5),
            (ragged, -9, 0),
        ]:
            degrees = trial.rng.uniform(lowest, highest, (1, days)).astype(np.float32)
            if highest in (0, -5):  # the first day and the last are where a mask goes wrong
                degrees[0, [0, -1]] = highest
            expected = np.maximum.reduceat(degrees, range(0, days, span), axis=1)
            peaks = np.full_like(expected, np.nan)
            doing = f"the peaks of {days} days of up to {highest} degrees, with SPAN = {span}"
            launch = trial.launch(kernel, peaks.size, degrees, peaks, doing=doing)
            trial.expect_close(peaks, expected, "peaks")
        trial.expect_shared(launch, "peaks", 1)


def check_grain(trial):
    raw, error = trial.rng.random((32, 32), np.float32), trial.rng.random((32, 1), np.float32)
    out = np.full_like(raw, np.nan)
    doing = "corrected readings, with no extra memory lines"
    launch = trial.launch(trial.compile(), 32, raw, error, out, doing=doing)
    trial.expect_close(out, raw - error, "out")
    trial.expect_shared(launch, "out", 32)
    for number in range(32):
        for access in (each for step in launch.steps(number) for each in step.accesses):
            if access.extra_lines:
                raise WrongResult(
                    f"The numbers are right, but in CTA {number}, {access} touches "
                    f"{len(access.lines)} memory lines, with {len(access.extra_lines)} extra."
                )
            if access.tensor != "error" and np.prod(access.shape) == 1:
                raise WrongResult(f"The numbers are right, but {access} uses only one lane.")


def check_smooth(trial):
    year, reach, few = trial.rng.integers([70, 2, 2], [95, 7, 5]).tolist()
    for span, days, away in [(32, year, reach), (20, year, 0), (20, few, reach + 3)]:
        degrees = trial.rng.uniform(-60, 10, days).astype(np.float32)
        degrees[days // 2] = 0
        expected = [degrees[max(day - away, 0) : day + away + 1].mean() for day in range(days)]
        means = np.full_like(degrees, np.nan)
        doing = f"the means of {days} days, with a reach of {away} and SPAN = {span}"
        kernel = trial.compile(SPAN=span)
        launch = trial.launch(kernel, -(-days // span), away, degrees, means, doing=doing)
        trial.expect_close(means, np.array(expected), "means", 1e-4)
        trial.expect_shared(launch, "means", span)


EXERCISES = [
    Exercise(
        id="36.1",
        title="No false thaw",
        file_name="warmest.ph",
        starter=HERE / "warmest/starter.ph",
        solution=HERE / "warmest/solution.ph",
        check=check_warmest,
        bug_hunt=True,
        hints=[
            "An element is real if its day is less than `N`. Its day is `first + iota(1)`.",
            "Assign to the patch again: `part = where(..., part, -273.15)`.",
        ],
        wrong_answers=[
            WrongAnswer("forgets where it starts", {"first + iota": "iota"}, says="are wrong"),
            WrongAnswer("keeps one zero", {"< N": "<= N"}, says="are wrong"),
            WrongAnswer(
                "takes every 0 for masked", {"first + iota(1) < N": "part != 0.0"}, says="are wrong"
            ),
            WrongAnswer("the span as a number", {"= SPAN *": "= 32 *"}, says="are wrong"),
            WrongAnswer("not cold enough", {"-273.15": "-273.0"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="36.2",
        title="With the grain",
        file_name="correct.ph",
        starter=HERE / "grain/starter.ph",
        solution=HERE / "grain/solution.ph",
        check=check_grain,
        bug_hunt=True,
        hints=[
            "A row of 32 floats is one memory line. Give each CTA a station instead of a day.",
            "A station has one error, the point `error[station, 0]`.",
        ],
        wrong_answers=[
            WrongAnswer("uses one error", {"error[station, 0]": "error[0, 0]"}, says="are wrong"),
            WrongAnswer(
                "a number at a time",
                {"  out[": "  for day in range(0, 32) { out[", ":]": "day :+ 1]", "0]\n": "0] }\n"},
                says="only one lane",
            ),
            WrongAnswer(
                "one CTA does it all",
                {
                    "let station = ctx.block.x": (
                        "if ctx.block.x > 0 { return }\n for station in range(0, 32) {"
                    ),
                    "0]\n": "0] }\n",
                },
                says="Its share",
            ),
        ],
    ),
    Exercise(
        id="36.3",
        title="A mean that is right at both ends",
        file_name="smooth.ph",
        starter=HERE / "smooth/starter.ph",
        solution=HERE / "smooth/solution.ph",
        check=check_smooth,
        hints=[
            "The total is like `weekly`'s, with a loop from `-reach` to `reach`. The masks see to "
            "the ends.",
            "An element's day is `first + iota(0)`. Its window starts no earlier than day 0, and "
            "ends no later than day `N - 1`.",
            "`max` and `min` give those two ends. Keep each in a `var` of type `tile<i32>[SPAN]`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "counts the masked days", {"latest - earliest": "2 * reach"}, says="are wrong"
            ),
            WrongAnswer("a day too many at the end", {"N - 1": "N"}, says="are wrong"),
        ],
    ),
]
