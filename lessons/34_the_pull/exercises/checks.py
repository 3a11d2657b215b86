"""The exercises of lesson 34."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
PER, MOST_RANGES = 8, 64


def steps_by_range(units: int) -> np.ndarray:
    numbers, steps = np.arange(units), np.zeros(units, int)
    while (going := numbers > 1).any():
        steps += going
        numbers = np.where(going & (numbers % 2 == 1), 3 * numbers + 1, numbers // 2)
    return np.add.reduceat(steps, np.arange(0, units, PER))


def pull(trial: Trial) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each core's total, each range's steps, and the log. The last range is short."""
    cores, units = int(trial.rng.integers(5, 9)), PER * int(trial.rng.integers(40, 60)) + 3
    totals = trial.session.tensor(np.zeros((cores, 16)), "uint32", shard_grid=(cores, 1))
    run = trial.run_thread(
        f"{units} units on {cores} cores, in ranges of {PER}",
        regions={"log": 512 * (1 + MOST_RANGES)},
        words=[units, PER, cores, totals.address],
        ports=True,
    )
    return totals.read()[:, 0], steps_by_range(units), run.thread.read("log").view(np.uint32)


def expect_totals(totals: np.ndarray, steps: np.ndarray, dealt: list[list[int]]) -> None:
    for core, (total, ranges) in enumerate(zip(totals, dealt, strict=True)):
        if total != (expected := steps[ranges].sum()):
            raise WrongResult(
                f"Core {core}'s total is {total}. With the ranges {ranges} it should be {expected}."
            )


def check_hailstones(trial: Trial) -> None:
    totals, steps, log = pull(trial)
    lists = log[128:].reshape(128, MOST_RANGES)
    dealt = [lists[core, : log[core]].tolist() for core in range(len(totals))]
    if (pulled := sum(map(len, dealt))) != len(steps):
        raise WrongResult(f"Only {pulled} of the {len(steps)} ranges were pulled.")
    expect_totals(totals, steps, dealt)


def check_snake(trial: Trial) -> None:
    totals, steps, _ = pull(trial)
    forwards = list(range(len(totals)))
    owners = np.resize(forwards + forwards[::-1], len(steps))
    expect_totals(totals, steps, [np.flatnonzero(owners == core).tolist() for core in forwards])


EXERCISES = [
    Exercise(
        id="34.1",
        title="Pull the hailstones",
        file_name="reader.cpp",
        starter=HERE / "hailstones/starter.cpp",
        solution=HERE / "hailstones/solution.cpp",
        given=[HERE / "hailstone.h", HERE / "hailstones/thread.c"],
        check=check_hailstones,
        hints=[
            "Make the port before `run`. The partition goes.",
            "Put the `for` loop inside a loop over `port.next`, and keep one total.",
        ],
        wrong_answers=[WrongAnswer("pulls once", {"while (const": "if (const"}, "were pulled")],
    ),
    Exercise(
        id="34.2",
        title="Deal like a snake",
        file_name="thread.c",
        starter=HERE / "snake/starter.c",
        solution=HERE / "snake/solution.c",
        given=[HERE / "hailstone.h", HERE / "snake/reader.cpp"],
        check=check_snake,
        hints=[
            "Start from `like_cards`, and pass the number of cores in `pull.arg`.",
            "Round `had` starts at range `had * cores`. If it is odd, count from its far end.",
        ],
        wrong_answers=[
            WrongAnswer("off by one", {"cores - 1 - core": "cores - core"}, "should be")
        ],
    ),
]
