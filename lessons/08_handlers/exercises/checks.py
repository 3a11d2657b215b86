"""The exercises of lesson 8."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def play(trial: Trial, script: list[tuple[str, int, int]]) -> None:
    """Send each handler with its argument, and compare the result with the expected one."""
    story = []
    with trial.running() as run:
        for handler, word, expected in script:
            story.append(f"{handler} {word}" if word else handler)
            got = trial.command(run, handler, [word], ", ".join(story))
            if got != expected:
                raise WrongResult(f"The last result was {got}, and should be {expected}.")


def check_bank(trial: Trial) -> None:
    paid, taken = trial.rng.integers([100, 1], [900, 99]).tolist()
    left = paid - taken
    script = [("deposit", paid, paid), ("withdraw", taken, left), ("balance", 5, left)]
    script += [("withdraw", left + 1, left), ("withdraw", left, 0), ("deposit", taken, taken)]
    play(trial, script)


def check_stack(trial: Trial) -> None:
    a, b, c = trial.rng.integers([20, 2, 2], [60, 19, 9]).tolist()
    script = [("push", a, a), ("push", b, b), ("subtract", 0, a - b), ("push", c, c)]
    script += [("look", 0, c), ("multiply", 0, (a - b) * c)]
    pile = trial.rng.integers(1, 100, 15).tolist()
    script += [("push", number, number) for number in pile]
    sums = np.cumsum([*pile[::-1], (a - b) * c])[1:].tolist()
    play(trial, script + [("add", 0, total) for total in sums])


EXERCISES = [
    Exercise(
        id="8.1",
        title="One more handler",
        file_name="writer.cpp",
        starter=HERE / "bank/starter.cpp",
        solution=HERE / "bank/solution.cpp",
        given=[HERE / "bank/handlers.h"],
        check=check_bank,
        hints=[
            "Copy the deposit's three lines, and put an `if` in front of the subtraction.",
            "Compare before you subtract. A `uint32_t` is never below 0, so `balance - "
            "command.a0 >= 0` is always true.",
        ],
        wrong_answers=[
            WrongAnswer(
                "tests after subtracting",
                {"command.a0 <= balance": "balance - command.a0 >= 0"},
                says="should be",
            ),
            WrongAnswer("cannot empty the account", {"<= balance": "< balance"}, says="should be"),
        ],
    ),
    Exercise(
        id="8.2",
        title="A stack calculator",
        file_name="writer.cpp",
        starter=HERE / "stack/starter.cpp",
        solution=HERE / "stack/solution.cpp",
        given=[HERE / "stack/handlers.h"],
        check=check_stack,
        hints=[
            "The lesson's `marks` and `count` are a stack already. The top is at `count - 1`.",
            "An operation makes the stack one shorter. After `--size`, the old top is "
            "`stack[size]`, and the answer belongs in `stack[size - 1]`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "subtracts the other way",
                {"-= stack[size];": "= stack[size] - stack[size - 1];"},
                says="should be",
            ),
            WrongAnswer("falls through", {"break;": ""}, says="The check asked for"),
        ],
    ),
]
