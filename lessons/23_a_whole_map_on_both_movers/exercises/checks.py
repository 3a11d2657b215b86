"""The exercises of lesson 23."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent


def check_squared_difference(trial: Trial) -> None:
    # More blocks than a half holds, then short last blocks, then cores with no tile.
    jobs = [(43, "A", (3, 1)), (int(trial.rng.integers(52, 64)), "ABB", (2, 3)), (3, "BA", (1, 5))]
    inputs = [trial.rng.integers(0, 16, (2, 32, 32 * tiles)) for tiles, _, _ in jobs]
    tensors = [
        [trial.session.tensor(data, "bfloat16", "tile") for data in (x, y, np.full(x.shape, -1))]
        for x, y in inputs
    ]
    like = tensors[0][0]
    with trial.running(
        buffers=[km.BufferPair(a, a + 1, "bfloat16", like.page_bytes, 16) for a in (0, 2, 16)],
        compile_args={"movement": like.accessor_args()},
    ) as run:
        for (tiles, letters, group), (x, y, target) in zip(jobs, tensors, strict=True):
            args = [x.address, target.address, tiles, km.Pattern(letters).word, y.address]
            doing = f"{tiles} tiles on the group {group}, by the pattern {letters}"
            trial.command(run, "map", args, doing, group)
    for (x, y), (_, _, target) in zip(inputs, tensors, strict=True):
        trial.expect_tiles(target, (x - y) ** 2, "(x - y) ** 2")


EXERCISES = [
    Exercise(
        id="23.1",
        title="A third stream",
        file_name="movement.cpp",
        starter=HERE / "streams/starter.cpp",
        solution=HERE / "streams/solution.cpp",
        given=[HERE / "handlers.h", HERE / "streams/compute.cpp"],
        check=check_squared_difference,
        hints=[
            "`y` needs an accessor and a stream. The stream is like `in`, with the pair `kOther`.",
            "Give all three streams to one `move`. A second `move` would not start until the "
            "first had ended, and the first cannot end without `y`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "one after the other",
                {"move(in, other, out)": "move(in, out) && movement.move(other)"},
                "wait",
            ),
            WrongAnswer("y from its start", {"y, first,": "y, 0,"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="23.2",
        title="Both units, every core",
        file_name="compute.cpp",
        starter=HERE / "difference/starter.cpp",
        solution=HERE / "difference/solution.cpp",
        given=[HERE / "handlers.h", HERE / "difference/movement.cpp"],
        check=check_squared_difference,
        hints=[
            "Start from the lesson's compute kernel. Each block now has three halves to look up, "
            "two to wait for, and two to pop.",
            "Between acquire and commit: `sub_init`, a loop of `sub_tiles` into registers 0, 1 "
            "and so on, then `square_tile_init`, and a loop of `square_tile` over those registers.",
        ],
        wrong_answers=[
            WrongAnswer(
                "y always from mover A",
                {"km::block_half(kOther, pattern, block)": "kOtherA"},
                "wait",
            ),
            WrongAnswer("squares one register", {"square_tile(i)": "square_tile(0)"}, "are wrong"),
        ],
    ),
]
