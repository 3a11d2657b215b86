"""The exercises of lesson 39."""

import math
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
BUDGET_US = 16
SHUFFLE_BUDGET_US = 25


def check_worthwhile(trial: Trial) -> None:
    lines = trial.rng.uniform([[1.5, 0.1], [0.3, 1], [2, 0.1]], [[4, 0.6], [0.5, 2], [4, 0.3]])
    sizes = [np.sort(trial.rng.choice(np.arange(2, 200), n, replace=False)) for n in (5, 3)]
    # The last were each measured twice, once too fast and once too slow by the same time. Every
    # fit finds the line among them, and no two of them lie on it.
    sizes.append(np.repeat([1, *trial.rng.choice(np.arange(5, 200), 11, replace=False)], 2))
    sizes[-1].sort()
    errors = [0, 0, np.outer(trial.rng.uniform(0.3, 0.5, 12), [-1, 1]).ravel()]
    calls = [
        [tiles.tolist(), (fixed + each * tiles + error).tolist()]
        for (fixed, each), tiles, error in zip(lines, sizes, errors, strict=True)
    ]
    results = trial.call_each("worthwhile", calls, simplify=True)
    for (fixed, each), got, tolerance in zip(lines, results, (1e-3, 1e-3, 0.03), strict=True):
        [got] = got if isinstance(got, list) and len(got) == 1 else [got]
        expected = 9 * fixed / each
        if not isinstance(got, int | float) or not abs(got - expected) <= tolerance * expected:
            raise WrongResult(
                f"The check asked for times {'around' if tolerance > 0.01 else 'on'} the line "
                f"{fixed:.2f} + {each:.3f} * tiles. "
                f"The fixed cost is a tenth at {expected:.2f} tiles, not at {got!r}."
            )


def check_budget(trial: Trial) -> None:
    ragged = int(8 * trial.rng.integers(6, 8) + trial.rng.integers(2, 8))
    counts = [ragged, int(trial.rng.choice([56, 64])), int(trial.rng.integers(65, 71))]
    pictures = [trial.rng.integers(1, 256, (32, 32 * tiles)) for tiles in counts]
    sources = [trial.session.tensor(data, "bfloat16", "tile") for data in pictures]
    targets = [trial.session.tensor(0 * data, "bfloat16", "tile") for data in pictures]
    times = []
    with trial.running(
        buffers=[km.Buffer(0, "bfloat16", 2048, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], sources[0].accessor_args()),
    ) as run:
        for tiles, source, target in zip(counts, sources, targets, strict=True):
            args = [source.address, target.address, tiles, 8]
            times.append(trial.command(run, "copy", args, f"a copy of {tiles} tiles") / 1350)
    for tiles, data, target, us in zip(counts, pictures, targets, times, strict=True):
        trial.expect_tiles(target, data, "the copy")
        if us > BUDGET_US:
            raise WrongResult(
                f"The check asked for {tiles} tiles. The copy is right, but by the writer's "
                f"stopwatch it took {us:.1f} modelled µs, and the budget is {BUDGET_US}."
            )


def check_shuffle(trial: Trial) -> None:
    tiles = 192
    stride = int(trial.rng.choice([n for n in range(101, tiles) if math.gcd(n, tiles) == 1]))
    pictures = trial.rng.integers(1, 256, (tiles, 32, 32))
    source = trial.session.tensor(pictures.reshape(-1, 32), "bfloat16", "tile", name="source")
    target = trial.session.tensor(np.zeros(source.shape), "bfloat16", "tile", name="target")
    did = trial.call_host(
        "shuffle",
        *(trial.session, source, target, stride),
        doing=f"{tiles} tiles with a stride of {stride}",
        sealed=[source, target],
    )
    shuffled = pictures[np.arange(tiles) * stride % tiles]
    trial.expect_tiles(target, shuffled.reshape(-1, 32), "target")
    profiles = [run.profile() for run in did.runs]
    if any(len(profile.cores) > 1 for profile in profiles):
        raise WrongResult("The shuffle is right, but it must run on one core.")
    us = sum(profile.cycles for profile in profiles) / 1350
    if us > SHUFFLE_BUDGET_US:
        raise WrongResult(
            f"The shuffle is right, but it took {us:.1f} modelled µs, and the budget is "
            f"{SHUFFLE_BUDGET_US}."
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
        wrong_answers=[
            WrongAnswer("a tenth of the tiles' time", {"9 *": "10 *"}, "not at"),
            WrongAnswer(
                "joins the two ends",
                {"(sizes, times, 1)": "([sizes[0], sizes[-1]], [times[0], times[-1]], 1)"},
                says="times around the line",
            ),
            WrongAnswer("rounds", {"float(": "round("}, says="not at"),
        ],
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
            ),
            WrongAnswer("knows 64 tiles", {"done < tiles": "done < 64"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="39.3",
        title="Find the time with the profile",
        file_name="host.py",
        starter=HERE / "shuffle/starter",
        solution=HERE / "shuffle/solution",
        given=[HERE / "shuffle/handlers.h"],
        check=check_shuffle,
        bug_hunt=True,
        hints=[
            "Start with the mover that the other waits for. How often does its largest line run?",
            "One line of the reader works far longer than its arithmetic should need. A mover's "
            "registers have 32 bits.",
            "If each mover waits for the buffer while the other works, they are taking turns. "
            "How many blocks does the ring hold?",
        ],
        wrong_answers=[
            WrongAnswer("a ring of one block", {"pages=32": "pages=16"}, "the budget is"),
            WrongAnswer("wide arithmetic", {"uint32_t stride": "uint64_t stride"}, "the budget is"),
            WrongAnswer("a plain copy", {"page * stride % tiles": "page"}, "are wrong"),
            WrongAnswer("two cores", {"group=(0, 1)": "group=(0, 2)"}, "on one core"),
        ],
    ),
]
