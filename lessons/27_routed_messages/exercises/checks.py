"""The exercises of lesson 27."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
FIRST, EACH = 14, 8


def result_of(trial: Trial, rows: NDArray[np.int64], doing: str) -> NDArray[np.int64]:
    """Gives each rank its row, and returns the ranks' results in order of key."""
    ranks, session = len(rows), trial.session
    padded = np.pad(rows, [(FIRST, 120 - FIRST - ranks), (0, 0)])
    given, result = (
        session.tensor(values, "uint32", shard_grid=session.grid)
        for values in (padded, np.zeros((120, EACH), int))
    )
    with trial.running(dynamic={"idle_cycles": 2000}) as run:
        trial.command(run, 1, [given.address, result.address, EACH], doing, (FIRST, ranks + 2))
    return result.read()[FIRST : FIRST + ranks].T.ravel()


def check_takings(trial: Trial) -> None:
    ranks = int(trial.rng.integers(3, 7))
    products, prices = trial.rng.integers(0, ranks * EACH, (2, ranks * EACH))
    got = result_of(trial, np.c_[products, prices].reshape(ranks, -1), f"takings on {ranks} ranks")
    trial.expect_close(got, np.bincount(products, prices, ranks * EACH), "takings", tolerance=0)


def check_rivers(trial: Trial) -> None:
    ranks = int(trial.rng.integers(3, 7))
    fields = np.arange(ranks * EACH)
    downhill = np.maximum(fields - trial.rng.integers(0, 9, len(fields)), 0)
    flow = np.ones_like(fields)
    for field in fields[downhill != fields][::-1]:
        flow[downhill[field]] += flow[field]
    got = result_of(trial, downhill.reshape(EACH, ranks).T, f"rain on {len(fields)} fields")
    trial.expect_close(got, flow, "flow", tolerance=0)


EXERCISES = [
    Exercise(
        id="27.1",
        title="The takings",
        file_name="compute.cpp",
        starter=HERE / "takings/starter.cpp",
        solution=HERE / "takings/solution.cpp",
        check=check_takings,
        hints=[
            "The owner cannot see the sender's receipts. All it knows is in the message.",
            "Words 2 to 15 of the message are free. Fill one, and add it in place of the 1.",
        ],
        wrong_answers=[WrongAnswer("uses word 0", {"kPrice = 2": "kPrice = 0"}, "are wrong")],
    ),
    Exercise(
        id="27.2",
        title="Rivers",
        file_name="compute.cpp",
        starter=HERE / "rivers/starter.cpp",
        solution=HERE / "rivers/solution.cpp",
        check=check_rivers,
        hints=[
            "Start from the lesson's loop. A message is a drop that has just reached a field.",
            "Count it, and look up the next field. Forward it to that field's rank, or consume it.",
        ],
        wrong_answers=[
            WrongAnswer("sends a new drop", {"m.forward(": "m.send("}, "message-not-ended")
        ],
    ),
]
