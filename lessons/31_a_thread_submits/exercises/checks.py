"""The exercises of lesson 31."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_rank(trial: Trial) -> None:
    for cores in trial.rng.permutation([1, 3, 4]).tolist():
        least = 40_000 if cores == 4 else 0  # then some guesses have no reading below them
        readings = trial.rng.integers(least, 2**16, (cores, trial.rng.integers(8, 60)))
        readings[0, :5] = least, 2**16 - 1, *[readings[0, 5]] * 3
        stored = trial.session.tensor(readings, "uint32", shard_grid=(cores, 1))
        ordered, count = np.sort(readings, axis=None).tolist(), readings.size
        repeated = ordered.index(readings[0, 5]) + int(trial.rng.integers(1, 5))
        for rank in (int(trial.rng.integers(2, count)), {1: 1, 3: count, 4: repeated}[cores]):
            words = [stored.address, readings.shape[1], cores, rank]
            run = trial.run_thread(f"rank {rank} of {count}", regions={"unused": 4}, words=words)
            got, expected = run.thread_result().words, ordered[rank - 1]
            if got != [expected]:
                raise WrongResult(f"The words were {got}, and should be [{expected}].")


def census(trial: Trial, cores: int, each: int) -> km.Trace:
    readings, limit = trial.rng.integers(0, 1000, (120, each)), int(trial.rng.integers(300, 700))
    stored = trial.session.tensor(readings, "uint32", shard_grid=(12, 10))
    run = trial.run_thread(
        f"the counts of {cores} cores",
        regions={"counts": 4 * cores},
        words=[stored.address, each, cores, limit],
    )
    got, expected = run.thread.read("counts").view(np.uint32), (readings[:cores] < limit).sum(1)
    if len(wrong := np.flatnonzero(got != expected)):
        core = wrong[0]
        raise WrongResult(f"Core {core}'s count is {got[core]}, and should be {expected[core]}.")
    return run.trace()


def check_census(trial: Trial) -> None:
    # The first is no multiple of the depth, and the last is less than the depth.
    batches, over, few, each = trial.rng.integers([3, 1, 1, 20], [29, 4, 4, 90]).tolist()
    trace = census(trial, 4 * batches + over, int(trial.rng.integers(512, 700)))
    issued, completed = (np.sort(trace.select(kind)["time"]) for kind in ("issue", "complete"))
    if not (issued[2 : len(completed)] < completed[:-2]).any():
        raise WrongResult("The counts are right, but three commands were never in flight at once.")
    census(trial, 120, each)
    census(trial, few, each)


EXERCISES = [
    Exercise(
        id="31.1",
        title="Any rank, any size",
        file_name="thread.c",
        starter=HERE / "rank/starter.c",
        solution=HERE / "rank/solution.c",
        given=[HERE / "writer.cpp", HERE / "counting.h"],
        check=check_rank,
        hints=[
            "The median was the rank `half`.",
            "Start at bit 15, and keep a bit if fewer than `k` readings are below the guess.",
        ],
        wrong_answers=[
            WrongAnswer("one rank too far", {"below < rank": "below <= rank"}, "The words were"),
            WrongAnswer("never finds 0", {"found = 0": "found = 1"}, says="The words were"),
            WrongAnswer(
                "takes a count of 0 for a failure",
                {"below < 0": "below <= 0"},
                says="The words were",
            ),
        ],
    ),
    Exercise(
        id="31.2",
        title="Ask the whole grid",
        file_name="thread.c",
        starter=HERE / "census/starter.c",
        solution=HERE / "census/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_census,
        hints=[
            "Work in batches: submit four, then wait for them. The last may be short.",
            "Or keep four handles, and wait for core `n - 4` before you submit to core `n`.",
        ],
        wrong_answers=[
            WrongAnswer("one at a time", {"kDepth = 4": "kDepth = 1"}, "never in flight"),
            WrongAnswer("past the depth", {"kDepth = 4": "kDepth = 12"}, "should be"),
            WrongAnswer("512 readings", {".a1 = words[1]": ".a1 = 512"}, says="should be"),
        ],
    ),
]
