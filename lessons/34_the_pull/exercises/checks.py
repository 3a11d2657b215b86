"""The exercises of lesson 34."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
MOST_RANGES = 64
MOST_OVER_MEAN = 1.5


def steps_by_range(units: int, per: int) -> np.ndarray:
    numbers, steps = np.arange(units), np.zeros(units, int)
    while (going := numbers > 1).any():
        steps += going
        numbers = np.where(going & (numbers % 2 == 1), 3 * numbers + 1, numbers // 2)
    return np.add.reduceat(steps, np.arange(0, units, per))


def expect_totals(totals: np.ndarray, steps: np.ndarray, dealt: list[list[int]]) -> None:
    for core, (total, ranges) in enumerate(zip(totals, dealt, strict=True)):
        if total != (expected := steps[ranges].sum()):
            raise WrongResult(
                f"Core {core}'s total is {total}. With the ranges {ranges} it should be {expected}."
            )


def pulls(trial: Trial) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each of some pulls: each core's total, each range's steps, and the log."""
    # Cores, units a range, and ranges. The last range is short, and then whole.
    lowest = [[5, 5, 41], [2, 12, 11], [9, 1, 3]]
    beyond = [[9, 12, 60], [5, 40, 20], [13, 2, 8]]
    for (cores, per, ranges), short in zip(
        trial.rng.integers(lowest, beyond).tolist(), (2, 0, 0), strict=True
    ):
        units = per * ranges - short
        # Where a core may get no range, it need not store a 0.
        before = np.full((cores, 16), 0 if ranges < 2 * cores else 1_000_000)
        totals = trial.session.tensor(before, "uint32", shard_grid=(cores, 1))
        run = trial.run_thread(
            f"{units} units on {cores} cores, in ranges of {per}",
            regions={"log": 512 * (1 + MOST_RANGES)},
            words=[units, per, cores, totals.address],
            ports=True,
        )
        log = run.thread.read("log").view(np.uint32)
        yield totals.read()[:, 0], steps_by_range(units, per), log


def check_hailstones(trial: Trial) -> None:
    for totals, steps, log in pulls(trial):
        lists = log[128:].reshape(128, MOST_RANGES)
        dealt = [lists[core, : log[core]].tolist() for core in range(len(totals))]
        if (pulled := sum(map(len, dealt))) != len(steps):
            raise WrongResult(f"Only {pulled} of the {len(steps)} ranges were pulled.")
        expect_totals(totals, steps, dealt)


def check_snake(trial: Trial) -> None:
    for totals, steps, _ in pulls(trial):
        forwards = list(range(len(totals)))
        owners = np.resize(forwards + forwards[::-1], len(steps))
        expect_totals(totals, steps, [np.flatnonzero(owners == n).tolist() for n in forwards])


def check_any_job(trial: Trial) -> None:
    # Units, and the cycles of a cheap one.
    jobs = trial.rng.integers([[50_000, 450], [1500, 25_000]], [[60_000, 550], [2000, 30_000]])
    for units, cheap in jobs.tolist():
        dear = units // 5
        mean_cycles = cheap * (units + 3 * dear) // units
        job = [cheap, int(trial.rng.integers(0, units // 2)), dear, 0]
        stored = trial.session.tensor(np.tile(job, (120, 1)), "uint32", shard_grid=(12, 10))
        run = trial.run_thread(
            f"{units:,} units, of {mean_cycles:,} cycles on average",
            regions={"unused": 4},
            words=[units, mean_cycles, stored.address],
            clusters=[1, 2, 3],
            ports=True,
        )
        if (done := stored.read()[:, 3].sum()) != units:
            raise WrongResult(f"The cores did {done:,} units.")
        took = run.thread_result().microseconds
        allowed = MOST_OVER_MEAN * units * mean_cycles / 120 / 1350
        if took > allowed:
            raise WrongResult(
                f"Every unit was done, but that took {took:,.0f} modelled µs, "
                f"and the limit is {allowed:,.0f}."
            )


EXERCISES = [
    Exercise(
        id="34.1",
        title="Pull the hailstones",
        file_name="reader.cpp",
        starter=HERE / "hailstones/starter.cpp",
        solution=HERE / "hailstones/solution.cpp",
        given=[HERE / "hailstone.h", HERE / "hailstones/thread.c", HERE / "commands.h"],
        check=check_hailstones,
        hints=[
            "Make the port before `run`. The partition goes.",
            "Put the `for` loop inside a loop over `port.next`, and keep one total.",
        ],
        wrong_answers=[
            WrongAnswer("pulls once", {"while (count": "if (count"}, "were pulled"),
            WrongAnswer(
                "takes every range for 8",
                {"n < first + count": "n < first + 8 && n < command.a0"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="34.2",
        title="Deal like a snake",
        file_name="thread.c",
        starter=HERE / "snake/starter.c",
        solution=HERE / "snake/solution.c",
        given=[HERE / "hailstone.h", HERE / "commands.h"],
        hidden={"reader.cpp": HERE / "hailstones/solution.cpp"},
        check=check_snake,
        hints=[
            "Start from `like_cards`, and pass the number of cores in `pull.arg`.",
            "Lap `had` starts at range `had * cores`. If it is odd, count from its far end.",
        ],
        wrong_answers=[
            WrongAnswer("off by one", {"cores - 1 - tensix": "cores - tensix"}, "should be"),
            WrongAnswer("deals ranges of 8", {".per = per": ".per = 8"}, says="should be"),
        ],
    ),
    Exercise(
        id="34.3",
        title="One thread for any job",
        file_name="thread.c",
        starter=HERE / "any_job/starter.c",
        solution=HERE / "any_job/solution.c",
        given=[HERE / "any_job/reader.cpp", HERE / "commands.h"],
        check=check_any_job,
        hints=[
            "Start from the lesson's `pull.c`. The clusters that do not lead must serve.",
            "A round trip is 6 µs, or about 8,000 cycles. How many units last for two of those?",
            "A division can give 0, and a range needs at least one unit.",
        ],
        wrong_answers=[
            WrongAnswer("always 4", {".per = per": ".per = 4"}, "but that took"),
            WrongAnswer("always 16", {".per = per": ".per = 16"}, "but that took"),
        ],
    ),
]
