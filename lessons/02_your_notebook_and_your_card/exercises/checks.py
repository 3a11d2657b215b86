"""The exercises of lesson 2."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def expect(trial: Trial, run: km.Run, args: list[int], expected: int, doing: str) -> None:
    got = trial.command(run, 1, args, doing)
    if got != expected:
        raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_seconds(trial: Trial) -> None:
    try:
        with trial.running() as run:
            for hours, minutes in [*trial.rng.integers(2, [24, 60], (4, 2)).tolist(), (23, 0)]:
                doing = f"the seconds in {hours} hours and {minutes} minutes"
                expect(trial, run, [hours, minutes], hours * 3600 + minutes * 60, doing)
    except km.ProgramError as error:
        raise WrongResult(f"The check asked for a kernel that compiles.\n\n{error}") from None


def check_pyramid(trial: Trial) -> None:
    with trial.running() as run:
        for layers in [3, 1, 0, 2, *trial.rng.integers([4, 20, 500], [20, 500, 1000]).tolist()]:
            oranges = sum(side**2 for side in range(layers + 1))
            expect(trial, run, [layers], oranges, f"a pyramid with layers = {layers}")


def check_peek(trial: Trial) -> None:
    numbers = trial.rng.integers(1000, 10**9, (120, 4))
    hidden = trial.session.tensor(numbers, "uint32", shard_grid=(12, 10))
    core, word = trial.rng.integers([1, 0], [120, 4]).tolist()
    address = hidden.address + 4 * word
    doing = f"the number that core {core} holds at the address {address}"
    got = trial.call_host("peek", trial.session, core, address, doing=doing).result
    if not np.array_equal(got, numbers[core, word]):
        clue = " Does `submit` have `result=True`, and the function a `return`?" * (got is None)
        raise WrongResult(
            f"`peek` returned {got!r}, and should return {numbers[core, word]}.{clue}"
        )


EXERCISES = [
    Exercise(
        id="2.1",
        title="Make it compile",
        file_name="writer.cpp",
        starter=HERE / "seconds/starter.cpp",
        solution=HERE / "seconds/solution.cpp",
        check=check_seconds,
        bug_hunt=True,
        hints=[
            "Compare the type of `minutes` with that of `hours`. C++ also cares about capital "
            "letters.",
            "`const` is a promise that a variable will never change. Which variable breaks its "
            "promise?",
        ],
        wrong_answers=[
            WrongAnswer(
                "deletes the line that complains",
                {"seconds += minutes * 60;": ""},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="2.2",
        title="A pyramid of oranges",
        file_name="writer.cpp",
        starter=HERE / "pyramid/starter.cpp",
        solution=HERE / "pyramid/solution.cpp",
        check=check_pyramid,
        hints=[
            "Start from the lesson's loop. Layer `i` holds `i` times `i` oranges.",
            "C++ has no `**`, and its `^` is not a power. Write `i * i`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "misses the bottom layer", {"side <= layers": "side < layers"}, says="should be"
            ),
            WrongAnswer("takes ^ for a power", {"side * side": "side ^ 2"}, says="should be"),
            WrongAnswer(
                "counts in 16 bits", {"uint32_t oranges": "uint16_t oranges"}, says="should be"
            ),
        ],
    ),
    Exercise(
        id="2.3",
        title="Your first host program",
        file_name="host.py",
        starter=HERE / "peek/starter.py",
        solution=HERE / "peek/solution.py",
        given=[HERE / "peek/peek.cpp"],
        check=check_peek,
        hints=[
            "The lesson's cells with `km.Program` and `session.load` have all the steps. The "
            'session is open already, and the file is `cells / "peek.cpp"`.',
            "The group is `(core, 1)`, and the one argument is `address`. The answer is the "
            "`result` of the event that `wait` returns.",
        ],
        wrong_answers=[
            WrongAnswer("asks core 0", {"(core, 1)": "(0, 1)"}, says="should return"),
            WrongAnswer("does not ask for the result", {", result=True": ""}, says="result=True"),
        ],
    ),
]
