"""The exercises of lesson 40."""

from functools import partial
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
POISON = -512


def given(*names: str) -> list[Path]:
    return [HERE / "given" / name for name in ("handlers.h", "reader.cpp", *names)]


def check_motion(trial: Trial, power: int) -> None:
    # Tiles, and the group that shares them. In the last, some cores get none.
    first, size, each = trial.rng.integers([1, 4, 1], [100, 7, 4]).tolist()
    jobs = [(int(trial.rng.choice([10, 11, 13, 14])), (0, 3))]
    jobs += [(size * each + int(trial.rng.integers(1, size)), (first, size)), (2, (first, size))]
    frames = [trial.rng.integers(0, 16, (2, 32, 32 * tiles)) for tiles, _ in jobs]
    tensors = [
        [trial.session.tensor(x, "bfloat16", "tile") for x in (*two, np.full(two[0].shape, POISON))]
        for two in frames
    ]
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, 2) for index in (0, 1, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], tensors[0][0].accessor_args()),
    ) as run:
        for (tiles, group), three in zip(jobs, tensors, strict=True):
            args = [*(tensor.address for tensor in three), tiles]
            trial.command(run, "motion", args, f"{tiles} tiles on the group {group}", group)
    for (tiles, (_, size)), (now, before), three in zip(jobs, frames, tensors, strict=True):
        name = f"the output for {tiles} tiles on {size} cores"
        trial.expect_tiles(three[2], (now - before) ** power, name)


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
            WrongAnswer(
                "three cores from core 0",
                {"group.rank, group.size": "writer.me(), 3"},
                says="The check asked for",
            ),
        ],
    ),
    Exercise(
        id="40.2",
        title="Three in compute",
        file_name="compute.cpp",
        starter=HERE / "three_bugs/starter.cpp",
        solution=HERE / "three_bugs/solution.cpp",
        given=given(),
        hidden={"writer.cpp": HERE / "two_bugs/solution.cpp"},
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
