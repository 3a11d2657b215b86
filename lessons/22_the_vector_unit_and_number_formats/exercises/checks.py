"""The exercises of lesson 22."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given" / name for name in ("handlers.h", "reader.cpp", "writer.cpp")]
# Room for a rounding to bfloat16 at every step, in whatever order the answer takes them.
TOLERANCE = 0.04


def check_function(trial: Trial, jobs: list[tuple[np.ndarray, float, np.ndarray, str]]) -> None:
    """Each job is a command: its `x`, its `c`, the right result, and a name for that."""
    sources = [trial.session.tensor(x, "bfloat16", "tile") for x, *_ in jobs]
    targets = [trial.session.tensor(np.full(x.shape, -512), "bfloat16", "tile") for x, *_ in jobs]
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", sources[0].page_bytes, 2) for index in (0, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], sources[0].accessor_args()),
    ) as run:
        for (_, c, _, name), source, target in zip(jobs, sources, targets, strict=True):
            args = [
                source.address,
                target.address,
                source.pages,
                int(np.float32(c).view(np.uint32)),
            ]
            trial.command(run, "develop", args, f"{name}, for {source.pages} tiles")
    for (_, _, expected, name), target in zip(jobs, targets, strict=True):
        got = target.read()
        close = np.isclose(got, expected, rtol=TOLERANCE, atol=0)
        trial.expect_tiles(target, np.where(close, got, expected), name)


def shapes(trial: Trial) -> list[tuple[int, int]]:
    """A few tiles, one, and more than there are dest registers."""
    few, many = trial.rng.integers([2, 9], [6, 12]).tolist()
    return [(32, 32 * tiles) for tiles in (few, 1, many)]


def check_logistic(trial: Trial) -> None:
    inputs = [trial.rng.integers(-64, 65, shape) / 16 for shape in shapes(trial)]
    check_function(trial, [(x, 0, 1 / (1 + np.exp(-x)), "1 / (1 + exp(-x))") for x in inputs])


def check_pulse(trial: Trial) -> None:
    inputs = [trial.rng.integers(-32, 33, shape) / 8 for shape in shapes(trial)]
    factors = trial.rng.choice(np.arange(1, 8), 3, replace=False) * [-1, 1, -1] / 8
    pairs = zip(inputs, factors, strict=True)
    check_function(trial, [(x, c, x * np.exp(c * x), f"x * exp({c} * x)") for x, c in pairs])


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
            WrongAnswer(
                "takes every c for negative", {"(1, c)": "(1, c | 1u << 31)"}, says="are wrong"
            ),
            WrongAnswer(
                "three tiles", {"tiles = command.a2": "tiles = 3"}, says="The check asked for"
            ),
        ],
    ),
]
