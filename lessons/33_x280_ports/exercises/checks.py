"""The exercises of lesson 33."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def expect_by_core(got: np.ndarray, expected: np.ndarray) -> None:
    if len(wrong := np.flatnonzero(got != expected)):
        core = wrong[0]
        raise WrongResult(f"Core {core}'s number is {got[core]}, and should be {expected[core]}.")


def check_home(trial: Trial) -> None:
    # Room 0 leads to itself.
    doors = np.uint32([0, *1 + trial.rng.permutation(63)])
    run = trial.run_thread(
        "the walks of 9 cores", regions={"doors": doors, "reports": 72}, words=[9, 0], ports=True
    )
    expected = np.ones(9, int)
    for core in range(9):
        room = 7 * core
        while (room := doors[room]) != 7 * core:
            expected[core] += 1
    expect_by_core(run.thread.read("reports").view(np.uint32)[::2], expected)


def check_distance(trial: Trial) -> None:
    points = trial.rng.integers(0, 10**6, (120, 8))
    stored = trial.session.tensor(points, "uint32", shard_grid=(12, 10))
    cores = int(trial.rng.integers(85, 121))
    run = trial.run_thread(
        f"four distances for each of {cores} cores",
        regions={"sums": 4 * cores},
        words=[cores, stored.address],
        clusters=[1, 2, 3],
        ports=True,
    )
    expected = np.sqrt(points[:cores, ::2] ** 2 + points[:cores, 1::2] ** 2).astype(int).sum(1)
    expect_by_core(sum(one.read("sums").view(np.uint32) for one in run.threads.values()), expected)


EXERCISES = [
    Exercise(
        id="33.1",
        title="Walk until you are home",
        file_name="reader.cpp",
        starter=HERE / "home/starter.cpp",
        solution=HERE / "home/solution.cpp",
        given=[HERE / "home/thread.c"],
        check=check_home,
        hints=[
            "`call` overwrites `message`, so copy the start first.",
            "You are at home before the first step too. A `do` loop tests afterwards.",
        ],
        wrong_answers=[
            WrongAnswer(
                "misses the last step", {"++steps;": "steps += message.w[0] != home;"}, "should be"
            )
        ],
    ),
    Exercise(
        id="33.2",
        title="A floating-point service",
        file_name="thread.c",
        starter=HERE / "distance/starter.c",
        solution=HERE / "distance/solution.c",
        given=[HERE / "distance/reader.cpp"],
        check=check_distance,
        hints=[
            "Keep the lesson's sweep. There is no first tell to send.",
            "A million squared does not fit in 32 bits. Make `x` and `y` doubles first.",
        ],
        wrong_answers=[
            WrongAnswer("squares in 32 bits", {"const double x": "const uint32_t x"}, "should be")
        ],
    ),
]
