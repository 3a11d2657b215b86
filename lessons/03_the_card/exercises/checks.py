"""The exercises of lesson 3."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
CORES = np.arange(120).reshape(10, 12)


def ask_cores(trial: Trial, expected: np.ndarray, what: str) -> None:
    """Ask every core, and some of them twice. `expected` is laid out as the chip is."""
    cores = [*range(120), *trial.rng.choice(120, 10).tolist()]
    with trial.running() as run:
        for core in cores:
            row, column = divmod(core, 12)
            doing = f"the {what} of core {core}, in row {row} and column {column}"
            got = trial.command(run, 1, [], doing, group=(core, 1))
            if got != expected[row, column]:
                raise WrongResult(f"The result was {got}, and should be {expected[row, column]}.")


def check_partner(trial: Trial) -> None:
    ask_cores(trial, CORES[:, ::-1], "partner")


def check_neighbours(trial: Trial) -> None:
    panel = np.pad(np.ones((10, 6), int), 1)
    around = panel[:-2, 1:-1] + panel[2:, 1:-1] + panel[1:-1, :-2] + panel[1:-1, 2:]
    ask_cores(trial, np.tile(around, 2), "neighbours")


def check_bills(trial: Trial) -> None:
    prices, amounts = trial.rng.integers(1, 2000, (2, 120, trial.rng.integers(5, 30)))
    secret = trial.session.tensor(prices, "uint32", shard_grid=(12, 10), name="prices")
    doing = f"the costs of 120 rows of {prices.shape[1]} goods"
    did = trial.call_host("costs", trial.session, secret, amounts, doing=doing, sealed=[secret])
    if not isinstance(did.result, np.ndarray | list) or np.shape(did.result) != prices.shape:
        raise WrongResult(f"`costs` should return a numpy array of the shape {prices.shape}.")
    trial.expect_close(np.asarray(did.result), prices * amounts, "costs", tolerance=0)


EXERCISES = [
    Exercise(
        id="3.1",
        title="The core across the aisle",
        file_name="writer.cpp",
        starter=HERE / "partner/starter.cpp",
        solution=HERE / "partner/solution.cpp",
        check=check_partner,
        hints=[
            "The row stays as it is. What do the two partners' columns add up to?",
        ],
        wrong_answers=[
            WrongAnswer("one column too far", {"11 - column": "12 - column"}, says="should be"),
            WrongAnswer(
                "flips the rows too",
                {"row * 12 + (11 - column)": "119 - writer.me()"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="3.2",
        title="Next-door neighbours",
        file_name="writer.cpp",
        starter=HERE / "neighbours/starter.cpp",
        solution=HERE / "neighbours/solution.cpp",
        check=check_neighbours,
        hints=[
            "Start from 4, and take one away for each edge of its panel that the core touches.",
            "The edges are rows 0 and 9, and columns 0, 5, 6 and 11. C++ writes Python's `or` as"
            " `||`.",
        ],
        wrong_answers=[
            WrongAnswer("takes the chip for a square", {"row == 9": "row == 11"}, says="should be"),
            WrongAnswer(
                "misses the gap",
                {"column_in_panel == 5": "writer.me() % 12 == 11"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="3.3",
        title="Tensors of your own",
        file_name="host.py",
        starter=HERE / "bills/starter.py",
        solution=HERE / "bills/solution.py",
        given=[HERE / "bills/multiply.cpp"],
        check=check_bills,
        hints=[
            "You need two more tensors in L1, each of the shape of `amounts`: one that holds "
            "the amounts, and one of zeros for the products. Make them as the lesson makes "
            "`forms`.",
            "The command's arguments are the three tensors' `.address`, and then "
            "`amounts.shape[1]`. Leave `group` out, so that all 120 cores get it. Stop the run, "
            "and return what `read()` gives.",
        ],
        wrong_answers=[
            WrongAnswer("reads too soon", {"run.stop()": ""}, says="Call run.stop() first"),
            WrongAnswer(
                "leaves the tensors in DRAM", {", shard_grid=(12, 10)": ""}, says="DRAM address"
            ),
        ],
    ),
]
