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
    record = int(trial.rng.integers(60, 200))
    # The record stands for a while, and is then equalled, just beaten, and beaten by far.
    days = [
        0,
        *trial.rng.integers(1, 60, 4).tolist(),
        record,
        *trial.rng.integers(0, 60, 9).tolist(),
    ]
    days += [record, record + 1, 0, record + int(trial.rng.integers(256, 900)), record + 2]
    for some in (days, days[5:8]):
        feed(trial, some, np.maximum.accumulate(some).tolist())


def check_drought(trial: Trial) -> None:
    days = []
    for length in [*trial.rng.permutation(6).tolist(), 3, 4, int(trial.rng.integers(9, 18))]:
        days += [0] * length + [int(trial.rng.choice([1, 2, 7, 29]))]
    for some in (days, [1, 1, 0, 1, 0, 0, 0, 5, 0]):
        marks = "".join(" " if rain else "d" for rain in some)
        feed(trial, some, [max(map(len, marks[: n + 1].split(" "))) for n in range(len(some))])


def check_gauges(trial: Trial) -> None:
    first = int(trial.rng.integers(100))
    cores = [first, first + 1, 119]
    readings = [
        (core, int(trial.rng.integers(40))) for core in trial.rng.permutation(cores * 3).tolist()
    ]
    so_far = {core: int(trial.rng.integers(100, 900)) for core in cores}
    with trial.running() as run:
        for core, rain in so_far.items():
            trial.command(run, 1, [rain], "the rain of earlier days", (core, 1))
        did = trial.call_host("totals", run, readings, doing=f"the totals after {readings}")
        expected = []
        for core, rain in readings:
            so_far[core] += rain
            expected.append(so_far[core])
        if not np.array_equal(did.result, expected):
            raise WrongResult(f"`totals` returned {did.result!r}, and should return {expected}.")
        if [name for name, _ in did.calls[: len(readings)]] != ["submit"] * len(readings):
            raise WrongResult(
                "The totals are right, but it waits before it has submitted every reading."
            )


EXERCISES = [
    Exercise(
        id="5.1",
        title="The wettest day",
        file_name="writer.cpp",
        starter=HERE / "wettest/starter.cpp",
        solution=HERE / "wettest/solution.cpp",
        check=check_wettest,
        hints=[
            "Keep the largest `rain` in the variable, and replace it only when today's is larger.",
        ],
        wrong_answers=[
            WrongAnswer(
                "remembers only today", {"if (rain > most) most": "most"}, says="should be"
            ),
            WrongAnswer("keeps a byte", {"uint32_t most": "uint8_t most"}, says="should be"),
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
            WrongAnswer("takes a drizzle for dry", {"rain == 0": "rain <= 1"}, says="should be"),
            WrongAnswer("starts with a record", {"longest = 0": "longest = 1"}, says="should be 0"),
        ],
    ),
    Exercise(
        id="5.3",
        title="Post first, collect later",
        file_name="host.py",
        starter=HERE / "gauges/starter.py",
        solution=HERE / "gauges/solution.py",
        given=[HERE / "gauges/writer.cpp"],
        check=check_gauges,
        hints=[
            "Use two loops. The first only submits, and keeps each handle in a list.",
            "The second waits for each handle in turn, and keeps the `result` of the event. "
            "Each `submit` needs its `group`, and `result=True`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "returns the handles", {"return answers": "return handles"}, says="should return"
            ),
            WrongAnswer(
                "waits for each",
                {"result=True))\n": "result=True))\n        run.drain()\n"},
                says="waits before",
            ),
        ],
    ),
]
