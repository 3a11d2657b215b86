from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise

HERE = Path(__file__).parent


def check(trial):
    kernel = trial.compile(BLOCK=32)
    n = int(trial.rng.integers(70, 96))
    x, out = trial.rng.random(n, np.float32), np.full(n, np.nan, np.float32)
    trial.launch(kernel, 3, x, out, doing=f"the squares of {n} numbers")
    trial.expect_close(out, x * x, "out")


EXERCISES = [
    Exercise(
        id="90.1",
        title="Squares",
        file_name="square.ph",
        starter=HERE / "starter.ph",
        solution=HERE / "solution.ph",
        check=check,
    )
]
