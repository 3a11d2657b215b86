"""The exercises of lesson 39."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
BUDGET_US = 16


def check_worthwhile(trial: Trial) -> None:
    sizes = np.sort(trial.rng.choice(np.arange(2, 200), 5, replace=False))
    fixed, each = trial.rng.uniform(1.5, 4), trial.rng.uniform(0.1, 0.6)
    [got] = trial.call_each("worthwhile", [[sizes.tolist(), (fixed + each * sizes).tolist()]])
    if not isinstance(got, int | float) or not np.isclose(got, 9 * fixed / each, rtol=1e-3):
        raise WrongResult(
            f"The check asked for times on the line {fixed:.2f} + {each:.3f} * tiles. "
            f"The fixed cost is a tenth at {9 * fixed / each:.1f} tiles, not at {got!r}."
        )


def check_budget(trial: Trial) -> None:
    tiles = int(8 * trial.rng.integers(6, 8) + trial.rng.integers(2, 8))
    data = trial.rng.integers(1, 256, (32, 32 * tiles))
    source, target = (trial.session.tensor(x, "bfloat16", "tile") for x in (data, 0 * data))
    with trial.running(
        buffers=[km.Buffer(0, "bfloat16", 2048, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], source.accessor_args()),
    ) as run:
        args = [source.address, target.address, tiles, 8]
        us = trial.command(run, "copy", args, f"a copy of {tiles} tiles") / 1350
    trial.expect_tiles(target, data, "the copy")
    if us > BUDGET_US:
        raise WrongResult(
            f"The check asked for {tiles} tiles. The copy is right, but by the writer's stopwatch "
            f"it took {us:.1f} modelled microseconds, and the budget is {BUDGET_US}."
        )


EXERCISES = [
    Exercise(
        id="39.1",
        title="How big must a command be?",
        file_name="answer.py",
        starter=HERE / "worthwhile/starter.py",
        solution=HERE / "worthwhile/solution.py",
        check=check_worthwhile,
        hints=[
            "Import numpy in the cell. `np.polyfit(sizes, times, 1)` gives the slope first.",
            "If the fixed cost is one tenth, the tiles are the other nine.",
        ],
        wrong_answers=[WrongAnswer("a tenth of the tiles' time", {"9 *": "10 *"}, "not at")],
    ),
    Exercise(
        id="39.2",
        title="Meet a budget",
        file_name="reader.cpp",
        starter=HERE / "budget/starter.cpp",
        solution=HERE / "budget/solution.cpp",
        given=[HERE / "given/handlers.h", HERE / "given/writer.cpp"],
        check=check_budget,
        hints=[
            "Each barrier costs a round trip to DRAM. Count yours.",
            "Reserve 8 pages, start up to 8 reads, wait once, and push 8.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a barrier after every read",
                {"i * kTileBytes);": "i * kTileBytes); noc_async_read_barrier();"},
                says="the budget is",
            )
        ],
    ),
]
