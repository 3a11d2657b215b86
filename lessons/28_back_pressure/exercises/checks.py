"""The exercises of lesson 28."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
# Math and pack get the packets too, as in a kernel that computes, so a store outside UNPACK races.
EVERY_CPU = {"KM_MESSAGES_ON_EVERY_CPU": 1}
Numbers = NDArray[np.int64]


def result_of(trial: Trial, baskets: Numbers, prices: Numbers) -> Numbers:
    """Each rank's words of `a2`. It has as many of them as it has prices."""
    try:
        return result_with(trial, baskets, prices, EVERY_CPU)
    except km.KernelFailed as error:
        if not any(finding.rule == "not-serving-messages" for finding in error.findings):
            raise
        return result_with(trial, baskets, prices, {})  # a loop that only unpack runs is right too


def result_with(
    trial: Trial, baskets: Numbers, prices: Numbers, defines: dict[str, int]
) -> Numbers:
    session, (ranks, each) = trial.session, baskets.shape
    first, quota = trial.rng.integers([1, 2], [100, 5]).tolist()
    owned = prices.reshape(-1, ranks).T
    padding = [(first, 120 - first - ranks), (0, 0)]
    *inputs, early, result = (
        session.tensor(np.pad(rows, padding), "uint32", shard_grid=session.grid)
        for rows in (baskets, owned, 0 * owned, 0 * owned)
    )
    dynamic = {"max_live": 118 * quota, "idle_cycles": 2000}
    with trial.running(dynamic, defines=defines) as run:
        # The first command shows, in the second, what an answer forgets to set afresh.
        for count, output in [(2 * quota + 1, early), (each, result)]:
            args = [*(tensor.address for tensor in inputs), output.address, count]
            doing = f"{count} products on each of {ranks} ranks, with a quota of {quota}"
            trial.command(run, 1, args, doing, (first, ranks + 2))
    return result.read()[first : first + ranks]


def sizes(trial: Trial) -> list[list[int]]:
    """Ranks, and the products in the basket of each."""
    return trial.rng.integers([[4, 12], [2, 65]], [[8, 24], [4, 80]]).tolist()


def check_till(trial: Trial) -> None:
    for ranks, each in sizes(trial):
        prices = trial.rng.integers(1, 1000, ranks * 16)
        baskets = trial.rng.integers(0, len(prices), (ranks, each))
        prices[baskets[0, 0]] = 1
        totals = result_of(trial, baskets, prices)[:, 0]
        trial.expect_close(totals, prices[baskets].sum(axis=1), "totals", tolerance=0)


def check_tally(trial: Trial) -> None:
    for ranks, each in sizes(trial):
        # Half of the ranks, or all but one, are sent no sale.
        owners = trial.rng.choice(ranks, ranks // 2, replace=False)
        receipts = trial.rng.choice(owners, (ranks, each))
        receipts += ranks * trial.rng.integers(0, 40, receipts.shape)
        sold = result_of(trial, receipts, np.zeros(ranks * 80, int)).T.ravel()
        expected = np.bincount(receipts.ravel(), minlength=len(sold))
        trial.expect_close(sold, expected, "sold", tolerance=0)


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
            ),
            WrongAnswer(
                "asks in one command only",
                {"uint32_t asked": "static uint32_t asked"},
                says="are wrong",
            ),
            WrongAnswer("all three CPUs add", {"UNPACK(({": "(({"}, says="[race]"),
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
            ),
            WrongAnswer(
                "sixteen receipts",
                {"sent < command.a3": "sent < command.a3 && sent < 16"},
                says="are wrong",
            ),
            WrongAnswer("all three CPUs add", {"UNPACK(({": "(({"}, says="[race]"),
        ],
    ),
]
