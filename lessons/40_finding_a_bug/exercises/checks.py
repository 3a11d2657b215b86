"""The exercises of lesson 40."""

from functools import partial
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent


def given(*names: str) -> list[Path]:
    return [HERE / "given" / name for name in ("handlers.h", "reader.cpp", *names)]


def check_motion(trial: Trial, power: int) -> None:
    tiles = int(trial.rng.choice([10, 11, 13, 14]))
    now, before = trial.rng.integers(0, 16, (2, 32, 32 * tiles))
    poison = np.full(now.shape, -512)
    tensors = [trial.session.tensor(data, "bfloat16", "tile") for data in (now, before, poison)]
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, 2) for index in (0, 1, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], tensors[0].accessor_args()),
    ) as run:
        args = [*(tensor.address for tensor in tensors), tiles]
        trial.command(run, "motion", args, f"{tiles} tiles on 3 cores", group=(0, 3))
    trial.expect_tiles(tensors[2], (now - before) ** power, "the output")


EXERCISES = [
    Exercise(
        id="40.1",
        title="Two in the writer",
        file_name="writer.cpp",
        starter=HERE / "two_bugs/starter.cpp",
        solution=HERE / "two_bugs/solution.cpp",
        given=given("compute.cpp"),
        check=partial(check_motion, power=1),
        hints=[
            "There are two kinds of barrier. Which transfers does this one wait for?",
            "The output starts as -512. Write down each core's pages for 10 tiles on 3 cores.",
        ],
        wrong_answers=[
            WrongAnswer("only the barrier", {"mine.start": "group.rank * mine.len"}, "are wrong"),
        ],
    ),
    Exercise(
        id="40.2",
        title="Three in compute",
        file_name="compute.cpp",
        starter=HERE / "three_bugs/starter.cpp",
        solution=HERE / "three_bugs/solution.cpp",
        given=given("writer.cpp"),
        check=partial(check_motion, power=2),
        hints=[
            "Each operation needs its own init, and each wait its own pop.",
            "Can a square be negative? Follow it from `mul_binary_tile` to the packer.",
        ],
        wrong_answers=[
            WrongAnswer("the silent one stays", {"pack_tile(1": "pack_tile(0"}, "are wrong"),
        ],
    ),
]
