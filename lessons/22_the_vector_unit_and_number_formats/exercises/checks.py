"""The exercises of lesson 22."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given" / name for name in ("handlers.h", "reader.cpp", "writer.cpp")]
# Room for a rounding to bfloat16 at every step, in whatever order the answer takes them.
TOLERANCE = 0.04


def check_function(trial: Trial, x: np.ndarray, c: float, expected: np.ndarray, name: str) -> None:
    source, target = (trial.session.tensor(data, "bfloat16", "tile") for data in (x, 0 * x))
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", source.page_bytes, 2) for index in (0, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], source.accessor_args()),
    ) as run:
        args = [source.address, target.address, source.pages, int(np.float32(c).view(np.uint32))]
        trial.command(run, "develop", args, f"{name}, for {source.pages} tiles")
    got = target.read()
    close = np.isclose(got, expected, rtol=TOLERANCE, atol=0)
    trial.expect_tiles(target, np.where(close, got, expected), name)


def check_logistic(trial: Trial) -> None:
    x = trial.rng.integers(-64, 65, (32, 96)) / 16
    check_function(trial, x, 0, 1 / (1 + np.exp(-x)), "1 / (1 + exp(-x))")


def check_pulse(trial: Trial) -> None:
    x = trial.rng.integers(0, 33, (32, 96)) / 8
    c = -trial.rng.integers(1, 8) / 8
    check_function(trial, x, c, x * np.exp(c * x), f"x * exp({c} * x)")


EXERCISES = [
    Exercise(
        id="22.1",
        title="An S-curve",
        file_name="compute.cpp",
        starter=HERE / "logistic/starter.cpp",
        solution=HERE / "logistic/solution.cpp",
        given=GIVEN,
        check=check_logistic,
        hints=[
            "Add 1, then take the reciprocal. The lesson's table has both, each with its init.",
            "The 1 has to be a float's bits: `kOne`.",
        ],
        wrong_answers=[WrongAnswer("the number 1", {"kOne": "1"}, says="are wrong")],
    ),
    Exercise(
        id="22.2",
        title="A pulse",
        file_name="compute.cpp",
        starter=HERE / "pulse/starter.cpp",
        solution=HERE / "pulse/solution.cpp",
        given=GIVEN,
        check=check_pulse,
        hints=[
            "There are eight dest registers, and a tile can be copied to more than one.",
            "Keep `x` in register 0, and turn register 1 into `exp(c * x)`. "
            "Then `mul_binary_tile` brings the two together.",
        ],
        wrong_answers=[
            WrongAnswer("one copy", {"copy_tile(kIn, 0, 1);": ""}, says="are wrong"),
            WrongAnswer("no init for the product", {"mul_binary_tile_init();": ""}, "init"),
        ],
    ),
]
