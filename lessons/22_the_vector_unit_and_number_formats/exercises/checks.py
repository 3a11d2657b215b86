"""The exercises of lesson 22."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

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


def check_cheapest(trial: Trial) -> None:
    # Every sixteen values have a lamp among them, so bfp8_b does far worse than in the lesson.
    light = trial.rng.uniform(0, 2, (32, 32 * int(trial.rng.integers(2, 5))))
    light[:, ::16] = 20
    expected = 1 - np.exp(-1.5 * light)
    formats = {0.5: "bfp8_b", 0.05: "bfloat16", 0.001: "float32", 0.00001: "float32"}
    tolerances = trial.rng.permutation(list(formats)).tolist()
    doing = f"films for the tolerances {tolerances}"
    did = trial.call_host("films", trial.session, light, tolerances, doing=doing)
    films = did.result if isinstance(did.result, list | tuple) else []
    shapes = [film.shape if isinstance(film, km.Tensor) else None for film in films]
    if shapes != [light.shape] * len(tolerances):
        raise WrongResult(f"Return a list of {len(tolerances)} tensors, each of the light's shape.")
    for tolerance, film in zip(tolerances, films, strict=True):
        error = np.abs(film.read() - expected).max()
        got = f"The film for {tolerance:g} is {film.dtype}, and its largest error is {error:.2g}."
        if not error <= tolerance:
            raise WrongResult(f"{got} That is too large.")
        if film.dtype != formats[tolerance]:
            raise WrongResult(f"{got} The smallest format that will do is {formats[tolerance]}.")
    packed = sum(len(run.trace().select("pack")) for run in did.runs)
    if packed < len(set(formats.values())) * light.size // 1024:
        raise WrongResult("The films are right, but the card did not develop them all.")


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
            "Keep `x` in dest register 0, and turn number 1 into `exp(c * x)`. "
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
    Exercise(
        id="22.3",
        title="The cheapest film that will do",
        file_name="host.py",
        starter=HERE / "cheapest/starter",
        solution=HERE / "cheapest/solution",
        given=[*GIVEN, HERE / "cheapest/compute.cpp"],
        check=check_cheapest,
        hints=[
            "Write a function that develops the light in one format and returns the film's "
            "tensor. The lesson's `developer`, and the lines after it, have all the pieces.",
            "Develop it once in each format, and compare each film with "
            "`1 - np.exp(-1.5 * light)`. Each customer gets the first that is close enough.",
            "`float32` tensors alone are no better than `bfloat16`. They need both settings.",
        ],
        wrong_answers=[
            WrongAnswer("no settings", {"settings=WHOLE": "settings=None"}, "Return a list of 4"),
            WrongAnswer("always the best", {"<= tolerance": "<= 1e-5"}, "The smallest format"),
            WrongAnswer("always the smallest", {"<= tolerance": "<= 1"}, says="too large"),
        ],
    ),
]
