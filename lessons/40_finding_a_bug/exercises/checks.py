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


def check_crop(trial: Trial) -> None:
    top, left = trial.rng.permutation([1, trial.rng.integers(2, 4)]).tolist()
    rows, columns = int(trial.rng.choice([4, 5, 7])), int(trial.rng.integers(3, 5))
    # With this margin, a rectangle at the wrong place is still inside the picture.
    values = trial.rng.integers(0, 10_000, (32 * (rows + 4), 32 * (columns + 4)))
    expected = values[32 * top : 32 * (top + rows), 32 * left : 32 * (left + columns)]
    picture = trial.session.tensor(values, "float32", "tile", name="picture")
    target = trial.session.tensor(np.full(expected.shape, POISON), "float32", "tile", name="target")
    trial.call_host(
        "crop",
        *(trial.session, picture, target, top, left),
        doing=f"{rows} by {columns} tiles at top={top}, left={left}, "
        f"from a picture of {rows + 4} by {columns + 4}",
        sealed=[picture, target],
    )
    trial.expect_tiles(target, expected, "target")


EXERCISES = [
    Exercise(
        id="40.1",
        title="Two in the writer",
        file_name="writer.cpp",
        starter=HERE / "two_bugs/starter.cpp",
        solution=HERE / "two_bugs/solution.cpp",
        given=given("compute.cpp"),
        check=partial(check_motion, power=1),
        bug_hunt=True,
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
        bug_hunt=True,
        hints=[
            "Each operation needs its own init, and each wait its own pop.",
            "Can a square be negative? Follow it from `mul_binary_tile` to the packer.",
        ],
        wrong_answers=[
            WrongAnswer("the silent one stays", {"pack_tile(1": "pack_tile(0"}, "are wrong"),
        ],
    ),
    Exercise(
        id="40.3",
        title="Four in a whole program",
        file_name="host.py",
        starter=HERE / "crop/starter",
        solution=HERE / "crop/solution",
        given=[HERE / "crop/handlers.h"],
        check=check_crop,
        bug_hunt=True,
        hints=[
            "A report names a kernel's line even when the host is to blame. How many bytes has a "
            "tile of `float32`?",
            "When the reader waits for room for ever, ask why the writer has finished. On which "
            "cores does that happen?",
            "Stop the debugger at the reader's `noc_async_read_page`. Are `top` and `left` what "
            "the check asked for? Is `page` right in the rectangle's second row?",
        ],
        wrong_answers=[
            WrongAnswer("top and left", {"width, top, left": "width, left, top"}, "are wrong"),
            WrongAnswer(
                "the rectangle's width",
                {"(top + row) * width": "top * width + row * columns"},
                says="are wrong",
            ),
        ],
    ),
]
