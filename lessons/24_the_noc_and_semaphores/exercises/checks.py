"""The exercises of lesson 24."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
Rows = NDArray[np.int64]


def check_twice(trial: Trial, effect: Callable[[Rows], Rows]) -> None:
    session = trial.session
    expected = trial.rng.integers(0, 100, (120, 64))
    counts, mailbox = (
        session.tensor(rows, "uint32", shard_grid=session.grid)
        for rows in (expected, np.zeros((120, 8 * 64), int))
    )
    first = int(trial.rng.integers(1, 30))
    with trial.running(common_args={"writer": session.nocs().words}, semaphores=[0]) as run:
        for size in (int(trial.rng.integers(3, 7)), 9):
            doing = f"cores {first} to {first + size - 1}"
            trial.command(run, 1, [counts.address, mailbox.address], doing, (first, size))
            expected[first : first + size] = effect(expected[first : first + size])
    trial.expect_close(counts.read(), expected, "counts", tolerance=0)


EXERCISES = [
    Exercise(
        id="24.1",
        title="Many senders",
        file_name="writer.cpp",
        starter=HERE / "many/starter.cpp",
        solution=HERE / "many/solution.cpp",
        given=[HERE / "places.h"],
        check=lambda trial: check_twice(trial, lambda rows: np.vstack([rows.sum(0), rows[1:]])),
        hints=[
            "One semaphore can count all the senders, but each needs its own part of the mailbox.",
            "Addresses count bytes. Rank 1 writes at `mailbox`, and rank 2 `kBytes` further on.",
        ],
        wrong_answers=[
            WrongAnswer("waits for itself too", {"group.size - 1": "group.size"}, "writer.cpp:")
        ],
    ),
    Exercise(
        id="24.2",
        title="A relay",
        file_name="writer.cpp",
        starter=HERE / "relay/starter.cpp",
        solution=HERE / "relay/solution.cpp",
        given=[HERE / "places.h"],
        check=lambda trial: check_twice(trial, lambda rows: rows.cumsum(0)),
        hints=[
            "Most ranks play both parts of the lesson's writer: first receiver, then sender.",
            "Rank 0 has nobody to wait for, and rank `group.size - 1` nobody to send to.",
        ],
        wrong_answers=[
            WrongAnswer("no reset", {"noc_semaphore_set(km::l1(signal), 0);": ""}, "writer.cpp:")
        ],
    ),
]
