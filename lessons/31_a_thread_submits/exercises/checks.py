"""The exercises of lesson 31."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_rank(trial: Trial) -> None:
    readings = trial.rng.integers(0, 2**16, (3, 32))
    stored = trial.session.tensor(readings, "uint32", shard_grid=(3, 1))
    for rank in (int(trial.rng.integers(1, 60)), 96):
        words = [stored.address, 32, 3, rank]
        run = trial.run_thread(f"rank {rank} of 96", regions={"unused": 4}, words=words)
        got, expected = run.thread_result().words, int(np.sort(readings, axis=None)[rank - 1])
        if got != [expected]:
            raise WrongResult(f"The words were {got}, and should be [{expected}].")


def check_census(trial: Trial) -> None:
    readings = trial.rng.integers(0, 1000, (120, 512))
    stored = trial.session.tensor(readings, "uint32", shard_grid=(12, 10))
    cores, limit = int(trial.rng.integers(90, 121)), int(trial.rng.integers(300, 700))
    words = [stored.address, 512, cores, limit]
    run = trial.run_thread(
        f"the counts of {cores} cores", regions={"counts": 4 * cores}, words=words
    )
    got, expected = run.thread.read("counts").view(np.uint32), (readings[:cores] < limit).sum(1)
    if len(wrong := np.flatnonzero(got != expected)):
        core = wrong[0]
        raise WrongResult(f"Core {core}'s count is {got[core]}, and should be {expected[core]}.")
    issued, completed = (
        np.sort(run.trace().select(kind)["time"]) for kind in ("issue", "complete")
    )
    if not (issued[2 : len(completed)] < completed[:-2]).any():
        raise WrongResult("The counts are right, but three commands were never in flight at once.")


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
            WrongAnswer("one rank too far", {"below < rank": "below <= rank"}, "The words were")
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
        ],
    ),
]
