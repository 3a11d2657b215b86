"""The exercises of lesson 28."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.analysis import FIRST_BANK
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
# Math and pack get the packets too, as in a kernel that computes, so a store outside UNPACK races.
EVERY_CPU = {"KM_MESSAGES_ON_EVERY_CPU": 1}
CROWD_MICROSECONDS = 150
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


def check_crowd(trial: Trial) -> None:
    for ranks in trial.rng.integers([3, 24], [6, 31]).tolist():
        check_one_crowd(trial, ranks, each=240 // ranks)


def check_one_crowd(trial: Trial, ranks: int, each: int) -> None:
    session, owner = trial.session, int(trial.rng.integers(ranks))
    listed = trial.rng.integers(1, 100, (120, 8))
    places = trial.rng.integers(0, 8, (120, each))
    rows = {"baskets": places * ranks + owner, "prices": listed, "answers": np.zeros((120, each))}
    tensors = [
        session.tensor(values, "uint32", shard_grid=session.grid, name=name)
        for name, values in rows.items()
    ]
    doing = f"{each} products on each of {ranks} ranks, which all belong to rank {owner}"
    did = trial.call_host(
        "look_up_all", session, *tensors, ranks, each, doing=doing, sealed=tensors, steady=True
    )
    got = tensors[-1].read()[:ranks]
    trial.expect_close(got, listed[owner][places[:ranks]], "answers", tolerance=0)
    for run in did.runs:
        writes = run.trace().select("write")
        if spilled := writes["count"][writes["peer"] >= FIRST_BANK].sum() // 64:
            raise WrongResult(f"The prices are right, but {spilled} messages went to an inbox.")
    if (microseconds := did.cycles / km.session.aiclk_mhz()) > CROWD_MICROSECONDS:
        raise WrongResult(
            f"The prices are right, but they take {microseconds:.1f} modelled µs, and the budget "
            f"is {CROWD_MICROSECONDS}."
        )


EXERCISES = [
    Exercise(
        id="28.1",
        title="The stalled till",
        file_name="compute.cpp",
        starter=HERE / "till/starter.cpp",
        solution=HERE / "till/solution.cpp",
        check=check_till,
        bug_hunt=True,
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
                {"m.forward(came[kSender], thanks);": "m.consume();"},
                "are wrong",
            ),
            WrongAnswer(
                "sixteen receipts",
                {"sent < each": "sent < each && sent < 16"},
                says="are wrong",
            ),
            WrongAnswer("all three CPUs add", {"UNPACK(({": "(({"}, says="[race]"),
        ],
    ),
    Exercise(
        id="28.3",
        title="Stay out of the inbox",
        file_name="host.py",
        starter=HERE / "crowd/starter.py",
        solution=HERE / "crowd/solution.py",
        given=[HERE / "crowd/words.h", HERE / "crowd/compute.cpp"],
        check=check_crowd,
        hints=[
            "No one quota suits both 3 ranks and 30. What matters is how many messages exist.",
            "If all of them fit in one core's L1, none can need the inbox. Give each rank its "
            "share of those, and remember that `max_live` is divided by 118.",
        ],
        wrong_answers=[
            WrongAnswer("the same quota for all", {"room // ranks": "16"}, says="to an inbox"),
            WrongAnswer("the smallest quota", {"room // ranks": "2"}, says="the budget"),
        ],
    ),
]
