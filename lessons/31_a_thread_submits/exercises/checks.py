"""The exercises of lesson 31."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_place(trial: Trial) -> None:
    for cores in trial.rng.permutation([1, 3, 4]).tolist():
        least = 40_000 if cores == 4 else 0  # then some guesses have no reading below them
        readings = trial.rng.integers(least, 2**16, (cores, trial.rng.integers(8, 60)))
        readings[0, :5] = least, 2**16 - 1, *[readings[0, 5]] * 3
        stored = trial.session.tensor(readings, "uint32", shard_grid=(cores, 1))
        ordered, count = np.sort(readings, axis=None).tolist(), readings.size
        repeated = ordered.index(readings[0, 5]) + int(trial.rng.integers(1, 5))
        for k in (int(trial.rng.integers(2, count)), {1: 1, 3: count, 4: repeated}[cores]):
            words = [stored.address, readings.shape[1], cores, k]
            run = trial.run_thread(
                f"k = {k} of {count} readings", regions={"unused": 4}, words=words
            )
            got, expected = run.thread_result().words, ordered[k - 1]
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
    fours, over, few, each = trial.rng.integers([3, 1, 1, 20], [29, 4, 4, 90]).tolist()
    trace = census(trial, 4 * fours + over, int(trial.rng.integers(512, 700)))
    issued, completed = (np.sort(trace.select(kind)["time"]) for kind in ("issue", "complete"))
    if not (issued[2 : len(completed)] < completed[:-2]).any():
        raise WrongResult("The counts are right, but three commands were never in flight at once.")
    census(trial, 120, each)
    census(trial, few, each)


def mean_without_spikes(readings: np.ndarray) -> int:
    limit = 65_535
    while 2 * (mean := int(readings[readings <= limit].mean())) != limit:
        limit = 2 * mean
    return mean


def check_spikes(trial: Trial) -> None:
    usual, each = trial.rng.integers([100, 24], [300, 40]).tolist()
    # Spikes of many heights, so that it takes several limits to drop them all.
    spiky = trial.rng.integers(usual // 2, 2 * usual, (4, each))
    spiky[:, 1:9] = usual * 2 ** trial.rng.uniform(1, 7.5, (4, 8))
    edge = np.array([[usual - 1, 1, usual, 2 * usual]])  # the last is exactly the final limit
    # These have no spikes, though some are as large as a reading can be.
    loud = np.array([[65_535, 20_000], [21_000, 65_535], [15_000 + usual, 65_535]])
    for readings in (spiky, edge, loud, np.array([[1, 1], [1, 5]])):
        cores, each = readings.shape
        stored = trial.session.tensor(readings, "uint32", shard_grid=(cores, 1))
        run = trial.run_thread(
            f"the mean of {cores} x {each} readings",
            regions={"unused": 4},
            words=[stored.address, each, cores],
        )
        got, expected = run.thread_result().words, mean_without_spikes(readings)
        if got != [expected]:
            raise WrongResult(f"The words were {got}, and should be [{expected}].")


EXERCISES = [
    Exercise(
        id="31.1",
        title="Any place in the order",
        file_name="thread.c",
        starter=HERE / "place/starter.c",
        solution=HERE / "place/solution.c",
        given=[HERE / "writer.cpp", HERE / "counting.h"],
        check=check_place,
        hints=[
            "For the median, `k` was `half`.",
            "Start at bit 15, and keep a bit if fewer than `k` readings are below the guess.",
        ],
        wrong_answers=[
            WrongAnswer("one place too far", {"below < k": "below <= k"}, "The words were"),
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
        given=[HERE / "writer.cpp", HERE / "commands.h"],
        check=check_census,
        hints=[
            "Submit to four cores, wait for those four, and go on. Fewer may be left at the end.",
            "Or keep four handles, and wait for core `n - 4` before you submit to core `n`.",
        ],
        wrong_answers=[
            WrongAnswer("one at a time", {"kDepth = 4": "kDepth = 1"}, "never in flight"),
            WrongAnswer("past the depth", {"kDepth = 4": "kDepth = 12"}, "should be"),
            WrongAnswer("512 readings", {".a1 = each": ".a1 = 512"}, says="should be"),
        ],
    ),
    Exercise(
        id="31.3",
        title="A mean without the spikes",
        file_name="thread.c",
        starter=HERE / "spikes/starter",
        solution=HERE / "spikes/solution",
        given=[HERE / "commands.h"],
        check=check_spikes,
        hints=[
            "Start from the lesson's writer. Keep a sum beside the count, and let "
            "`km::handler(command)` choose which of them is the result.",
            "Copy `count_below`, and give it the handler as a second parameter.",
            "Add up all the cores' sums, and all their counts, before you divide.",
        ],
        wrong_answers=[
            WrongAnswer("lowers the limit once", {"while (2": "if (2"}, "The words were"),
            WrongAnswer("drops the limit itself", {"<= limit": "< limit"}, "The words were"),
        ],
    ),
]
