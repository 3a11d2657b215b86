"""The exercises of lesson 20."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/reader.cpp"]
PAGES = 32
UNTOUCHED = -512  # no sum or difference of the inputs comes to this

Operation = Callable[[np.ndarray, np.ndarray], np.ndarray]


def check_commands(
    trial: Trial, commands: list[tuple[int, int]], operations: dict[str, Operation]
) -> None:
    """Each command is a first page and a count. Each operation has an output of its own."""
    # Whole numbers whose sums are exact in bfloat16.
    morning, evening = trial.rng.integers(1, 128, (2, 32, 32 * PAGES))
    blank = np.full(morning.shape, UNTOUCHED)
    first, second, *outputs = (
        trial.session.tensor(data, "bfloat16", "tile")
        for data in [morning, evening, *[blank] * len(operations)]
    )
    buffers = [
        km.Buffer(index=index, format="bfloat16", page_bytes=first.page_bytes, pages=1)
        for index in [0, 1, *range(16, 16 + len(outputs))]
    ]
    layouts = {"reader": first.accessor_args(), "writer": outputs[0].accessor_args()}
    asked = np.zeros(morning.shape, bool)
    with trial.running(buffers=buffers, compile_args=layouts) as run:
        for number, (page, tiles) in enumerate(commands, 1):
            tensors = [first.address, second.address, outputs[0].address]
            doing = f"{tiles} {'pair' if tiles == 1 else 'pairs'} of tiles, in command {number}"
            trial.command(run, "combine", [*tensors, page, tiles, outputs[-1].address], doing)
            asked[:, 32 * page : 32 * (page + tiles)] = True
    for output, (name, operation) in zip(outputs, operations.items(), strict=True):
        trial.expect_tiles(output, np.where(asked, operation(morning, evening), blank), name)


SUM = {"morning + evening": np.add}
CHANGE = {"evening - morning": lambda morning, evening: evening - morning}


def single_tiles(trial: Trial) -> list[tuple[int, int]]:
    return [(int(page), 1) for page in trial.rng.choice(PAGES, 3, replace=False)]


def check_change(trial: Trial) -> None:
    check_commands(trial, single_tiles(trial), CHANGE)


def check_many(trial: Trial) -> None:
    split = int(trial.rng.integers(2, 6))
    many = int(trial.rng.integers(17, 25))
    check_commands(trial, [(0, split), (split, 1), (0, 0), (split + 2, many)], SUM)


def check_both(trial: Trial) -> None:
    check_commands(trial, single_tiles(trial), SUM | CHANGE)


EXERCISES = [
    Exercise(
        id="20.1",
        title="What changed since morning",
        file_name="compute.cpp",
        starter=HERE / "change/starter.cpp",
        solution=HERE / "change/solution.cpp",
        given=[*GIVEN, HERE / "given/writer.cpp"],
        check=check_change,
        hints=[
            "Two calls name the operation: the one that performs it, and the one that prepares "
            "the unit for it.",
            "`sub_tiles(a, b, ...)` gives `a - b`, so `kEvening` has to come first.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the other way round",
                {"(kEvening, kMorning": "(kMorning, kEvening"},
                says="numbers of evening - morning are wrong",
            ),
            WrongAnswer("the old init", {"sub_init": "add_init"}, says="add_init"),
        ],
    ),
    Exercise(
        id="20.2",
        title="Many tiles, one command",
        file_name="compute.cpp",
        starter=HERE / "many/starter.cpp",
        solution=HERE / "many/solution.cpp",
        given=[*GIVEN, HERE / "given/writer.cpp"],
        check=check_many,
        hints=[
            "Each buffer has one page, so the reader cannot bring the second pair until you have "
            "popped the first. Which of the lesson's calls must happen for every pair?",
            "All of them: the whole body goes inside `for (uint32_t i = 0; i < tiles; ++i)`.",
            "The tile numbers in `add_tiles` count from the front of the buffer, not from the "
            "start of the picture. After a pop, the next tile is number 0 again.",
        ],
        wrong_answers=[
            WrongAnswer("counts from the picture", {"0, 0, 0);": "i, i, 0);"}, "compute.cpp:"),
            WrongAnswer("one tile only", {"i < tiles": "i < 1"}, says="wait"),
            WrongAnswer("one too many", {"i < tiles": "i <= tiles"}, says="wait"),
            WrongAnswer("one pop", {"cb_pop_front(kEvening, 1);": ""}, says="pop"),
            WrongAnswer("knows no more than 8", {"i < tiles": "i < tiles && i < 8"}, says="wait"),
        ],
    ),
    Exercise(
        id="20.3",
        title="Two results from one pair",
        file_name="compute.cpp",
        starter=HERE / "both/starter.cpp",
        solution=HERE / "both/solution.cpp",
        given=[*GIVEN, HERE / "both/writer.cpp"],
        check=check_both,
        hints=[
            "Computing on a tile does not use it up. It stays at the front of its buffer until "
            "you pop it, so wait once and pop once.",
            "Give each result a dest register of its own, 0 and 1, between one acquire and one "
            "commit. Then pack each to its own buffer.",
            "The unit is set up for one operation at a time. Call `add_init` just before "
            "`add_tiles`, and `sub_init` just before `sub_tiles`, inside the body.",
        ],
        wrong_answers=[
            WrongAnswer("one init", {"sub_init(kEvening, kMorning);": ""}, says="add_init"),
            WrongAnswer("packs one register twice", {"pack_tile(1,": "pack_tile(0,"}, "are wrong"),
            WrongAnswer("one push", {"cb_push_back(kSecondOut, 1);": ""}, says="push"),
        ],
    ),
]
