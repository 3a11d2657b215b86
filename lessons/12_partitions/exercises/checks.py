"""The exercises of lesson 12."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def count_on(
    trial: Trial, group: tuple[int, int], args: list[int], expected: int, what: str
) -> km.Trace:
    """Run one command, whose members' counts must add up to `expected`."""
    counts = trial.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10))
    doing = f"{what}, on the group {group}"
    with trial.running() as run:
        trial.command(run, 1, [counts.address, *args], doing, group)
    each = counts.read()[group[0] : sum(group), 0]
    if each.sum() != expected:
        raise WrongResult(
            f"The check asked for {doing}.\n\nThe cores' counts are {each.tolist()}. "
            f"They add up to {each.sum()}, and should add up to {expected}."
        )
    return run.trace()


def require_balance(trace: km.Trace, limit: float) -> None:
    cycles = {core: at["written"] - at["taken"] for core, at in trace.command(1).items()}
    slowest = max(cycles, key=cycles.get)
    ratio = cycles[slowest] / np.mean(list(cycles.values()))
    if ratio > limit:
        raise WrongResult(
            f"The count is right, but core {slowest} works {ratio - 1:.0%} longer than the "
            f"average of its group. The limit is {limit - 1:.0%}."
        )


def check_bright(trial: Trial) -> None:
    pixels = trial.rng.integers(0, 256, 1003)
    pixels[[0, 1, 2, -3, -2, -1]] = 255  # so that a pixel lost at either end is missed
    copies = trial.session.tensor(np.tile(pixels, (120, 1)), "uint32", shard_grid=(12, 10))
    threshold = int(trial.rng.integers(30, 120))
    for items, group in [(3, (9, 5)), (1003, (int(trial.rng.integers(1, 100)), 8))]:
        what = f"the pixels above {threshold} among {items}"
        expected = int(np.sum(pixels[:items] > threshold))
        trace = count_on(trial, group, [copies.address, items, threshold], expected, what)
    require_balance(trace, 2)


def check_triangle(trial: Trial) -> None:
    group = int(trial.rng.integers(1, 100)), int(trial.rng.integers(4, 7))
    # Only every seventh row has points: the last row is one of them.
    rows = 7 * int(trial.rng.integers(25, 35)) + 1
    y, x = np.tril_indices(rows, -1)
    expected = int(np.sum((x * x + y * y) % 7 == 0))
    require_balance(count_on(trial, group, [rows], expected, f"a triangle of {rows} rows"), 1.25)


EXERCISES = [
    Exercise(
        id="12.1",
        title="Everybody counts everything",
        file_name="writer.cpp",
        starter=HERE / "bright/starter.cpp",
        solution=HERE / "bright/solution.cpp",
        check=check_bright,
        hints=[
            "You need the group first, and then the partition: the three lines of the general "
            "form.",
            "`share.len` is a length, not the place where the share ends.",
        ],
        wrong_answers=[
            WrongAnswer(
                "takes the length for the end",
                {"i < share.start + share.len": "i < share.len"},
                says="add up to",
            ),
            WrongAnswer(
                "uses the core's number",
                {"items, group.rank": "items, writer.me()"},
                says="The check asked for",
            ),
        ],
    ),
    Exercise(
        id="12.2",
        title="Equal shares, unequal work",
        file_name="writer.cpp",
        starter=HERE / "triangle/starter.cpp",
        solution=HERE / "triangle/solution.cpp",
        check=check_triangle,
        hints=[
            "A share need not be consecutive. How would you deal cards, so that everybody gets "
            "some from the top of the pack and some from the bottom?",
            "Start at row `group.rank`, and go up in steps of `group.size`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "consecutive shares",
                {
                    "y = group.rank; y < rows; y += group.size": (
                        "y = rows * group.rank / group.size; y < rows * (group.rank +"
                        " 1) / group.size; ++y"
                    )
                },
                says="longer than the average",
            ),
        ],
    ),
]
