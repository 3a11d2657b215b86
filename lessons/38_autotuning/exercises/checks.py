"""The exercises of lesson 38."""

from pathlib import Path

import numpy as np

from komorebi import cta
from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_fill(trial):
    kernel, ctas = trial.compile(SPAN=256), int(trial.rng.integers(2, 6))
    x = trial.rng.random(256 * ctas, np.float32)
    out = np.full_like(x, np.nan)
    launch = trial.launch(kernel, ctas, x, out, doing=f"the squares of {x.size} numbers")
    trial.expect_close(out, x * x, "out")
    for access in (each for step in launch.steps(0) for each in step.accesses):
        if (access.width, access.passes, access.busy_threads) != (4, 1, kernel.threads):
            raise WrongResult(
                f"The numbers are right, but {access} has width {access.width} and passes "
                f"{access.passes}, with {access.busy_threads} of {kernel.threads} threads busy."
            )
    if not refuses_a_ragged_length(kernel, trial.session):
        raise WrongResult("The threads are right, but nothing promises that N needs no mask.")


def refuses_a_ragged_length(kernel, session):
    try:
        kernel.launch(session, 1, np.ones(252, np.float32), np.ones(252, np.float32))
    except cta.LaunchError:
        return True
    return False


def check_means(trial):
    shape = int(trial.rng.integers(17, 24)), int(trial.rng.integers(33, 48))
    table = trial.rng.uniform(1, 9, shape).astype(np.float32)
    for rows, step in [(4, 16), (8, 64)]:
        out = np.full((shape[0], 1), np.nan, np.float32)
        doing = f"the means of {shape[0]} rows of {shape[1]}, with ROWS = {rows} and STEP = {step}"
        kernel = trial.compile(ROWS=rows, STEP=step)
        trial.launch(kernel, -(-shape[0] // rows), table, out, doing=doing)
        trial.expect_close(out, table.mean(axis=1, keepdims=True), "out")


EXERCISES = [
    Exercise(
        id="38.1",
        title="Fill the CTA",
        file_name="square.ph",
        starter=HERE / "fill/starter.ph",
        solution=HERE / "fill/solution.ph",
        check=check_fill,
        hints=[
            "`@aligned(N = SPAN)` removes the masks.",
            "How many threads, at four floats each, make 256 floats?",
        ],
        wrong_answers=[
            WrongAnswer("has a thread for each float", {"(64)": "(256)"}, says="64 of 256 threads"),
            WrongAnswer("promises nothing", {"@aligned(N = SPAN)": ""}, says="are right, but"),
        ],
    ),
    Exercise(
        id="38.2",
        title="Safe to tune",
        file_name="means.ph",
        starter=HERE / "means/starter.ph",
        solution=HERE / "means/solution.ph",
        check=check_means,
        hints=[
            "Three things are wrong: where a CTA starts, how far it reads, and what it divides by.",
            "Keep the sums in a `tile<f32>[ROWS, 1]`, and loop over `range(0, C, STEP)`.",
        ],
        wrong_answers=[
            WrongAnswer("divides by the step", {"f32(C)": "f32(STEP)"}, says="are wrong")
        ],
    ),
]
