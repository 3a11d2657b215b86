"""The exercises of lesson 5."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def feed(trial: Trial, days: list[int], answers: list[int]) -> None:
    with trial.running() as run:
        for day, expected in enumerate(answers):
            got = trial.command(run, 1, [days[day]], f"the answer after the days {days[: day + 1]}")
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_wettest(trial: Trial) -> None:
    days = [0, *trial.rng.integers(1, 60, 12).tolist()]
    feed(trial, days, np.maximum.accumulate(days).tolist())


def check_drought(trial: Trial) -> None:
    days = []
    for length in trial.rng.permutation(6).tolist():
        days += [0] * length + [int(trial.rng.integers(1, 30))]
    days += [0] * 7
    marks = "".join(" " if rain else "d" for rain in days)
    feed(trial, days, [max(map(len, marks[: n + 1].split(" "))) for n in range(len(days))])


EXERCISES = [
    Exercise(
        id="5.1",
        title="The wettest day",
        file_name="writer.cpp",
        starter=HERE / "wettest/starter.cpp",
        solution=HERE / "wettest/solution.cpp",
        check=check_wettest,
        hints=[
            "Keep the largest `command.a0` in the variable, and replace it only when today's is "
            "larger.",
        ],
        wrong_answers=[
            WrongAnswer(
                "remembers only today", {"if (command.a0 > most) most": "most"}, says="should be"
            ),
        ],
    ),
    Exercise(
        id="5.2",
        title="The longest drought",
        file_name="writer.cpp",
        starter=HERE / "drought/starter.cpp",
        solution=HERE / "drought/solution.cpp",
        check=check_drought,
        hints=[
            "The core has to remember two things: the drought that is going on now, and the "
            "record.",
            "Rain sets the current drought back to 0. A dry day adds 1, and may break the record.",
        ],
        wrong_answers=[
            WrongAnswer(
                "counts all dry days",
                {"current + 1 : 0": "current + 1 : current"},
                says="should be",
            ),
            WrongAnswer(
                "forgets the record",
                {"writer.result(longest)": "writer.result(current)"},
                says="should be",
            ),
        ],
    ),
]
