"""The exercises of lesson 28."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
FIRST, RANKS, EACH = 7, 4, 16
Numbers = NDArray[np.int64]


def result_of(trial: Trial, baskets: Numbers, prices: Numbers) -> Numbers:
    session, quota = trial.session, int(trial.rng.integers(2, 5))
    padding = [(FIRST, 120 - FIRST - RANKS), (0, 0)]
    tensors = [
        session.tensor(np.pad(rows, padding), "uint32", shard_grid=session.grid)
        for rows in (baskets, prices.reshape(EACH, RANKS).T, 0 * baskets)
    ]
    with trial.running(dynamic={"max_live": 118 * quota, "idle_cycles": 2000}) as run:
        args = [*(tensor.address for tensor in tensors), EACH]
        doing = f"{EACH} products on each rank, with a quota of {quota}"
        trial.command(run, 1, args, doing, (FIRST, RANKS + 2))
    return tensors[2].read()[FIRST : FIRST + RANKS]


def check_till(trial: Trial) -> None:
    prices = trial.rng.integers(1, 100, RANKS * EACH)
    baskets = trial.rng.integers(0, len(prices), (RANKS, EACH))
    totals = result_of(trial, baskets, prices)[:, 0]
    trial.expect_close(totals, prices[baskets].sum(axis=1), "totals", tolerance=0)


def check_tally(trial: Trial) -> None:
    # Even products only, so the odd ranks are sent no sale.
    receipts = 2 * trial.rng.integers(0, RANKS * EACH // 2, (RANKS, EACH))
    sold = result_of(trial, receipts, np.zeros(RANKS * EACH, int)).T.ravel()
    trial.expect_close(
        sold, np.bincount(receipts.ravel(), minlength=len(sold)), "sold", tolerance=0
    )


EXERCISES = [
    Exercise(
        id="28.1",
        title="The stalled till",
        file_name="compute.cpp",
        starter=HERE / "till/starter.cpp",
        solution=HERE / "till/solution.cpp",
        check=check_till,
        hints=[
            "There are two faults. The envelopes come home: what uses them again?",
            "When `send` returns false, which product will be tried next time?",
        ],
        wrong_answers=[
            WrongAnswer(
                "skips what was refused", {"[asked]": "[asked++]", "++asked;": ""}, "are wrong"
            )
        ],
    ),
    Exercise(
        id="28.2",
        title="Count without limit",
        file_name="compute.cpp",
        starter=HERE / "tally/starter.cpp",
        solution=HERE / "tally/solution.cpp",
        check=check_tally,
        hints=[
            "If the owner consumes a sale, the owner has the envelope, and the sender is stuck.",
            "Count the sale, and forward a message marked as counted for its sender to consume.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the owner keeps the envelope",
                {"m.forward(packet[i][kSender], thanks);": "(void)thanks; m.consume();"},
                "are wrong",
            )
        ],
    ),
]
