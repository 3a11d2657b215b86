"""The exercises of lesson 29."""

from pathlib import Path

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult
from komorebi.engines.graph import Graph

HERE = Path(__file__).parent


def primes_below(end: int) -> int:
    return sum(all(number % d for d in range(2, number)) for number in range(2, end))


def execute(trial: Trial, bindings: dict[str, int], expected: dict[str, int]) -> km.Trace:
    """Runs the answer's graph. The first of `bindings` must end with the `expected` values."""
    graph = Graph(max_runs=20)
    trial.build_graph("build", graph)
    asked = f"The check asked for a run with {bindings}."
    program = km.Program("primes", {"writer": HERE / "primes.cpp"})
    run = trial.session.load(program, deadline=0.001)
    try:
        result = run.run_hostfed(graph, bindings, timeout=60)
    except (ValueError, km.CommandRejected) as error:
        raise WrongResult(f"{asked}\n\n{error}") from None
    if result.error:
        raise WrongResult(f"{asked}\n\nThe graph stopped: {result.error.message}.")
    run.stop()
    for got, (name, value) in zip(result.registers, expected.items(), strict=False):
        if got != value:
            raise WrongResult(f"{asked}\n\n`{name}` is {got} and should be {value}.")
    return run.trace()


def check_halves(trial: Trial) -> None:
    # The first half is the longer, so waiting for the second alone is not enough.
    middle, end = int(trial.rng.integers(400, 500)), int(trial.rng.integers(550, 600))
    trace = execute(trial, {"total": 0, "middle": middle, "end": end}, {"total": primes_below(end)})
    taken, finished = (trace.select(kind, cpu="writer") for kind in ("take", "finish"))
    if len(set(taken["core"])) < 2 or taken["time"].max() > finished["time"].min():
        raise WrongResult("The check asked for two halves at once, but one waits for the other.")


def check_enough(trial: Trial) -> None:
    exact = primes_below(100 * int(trial.rng.integers(2, 5)))
    for wanted in (exact, exact + int(trial.rng.integers(1, 30))):
        end = next(end for end in range(100, 2000, 100) if primes_below(end) >= wanted)
        execute(
            trial,
            {"total": 0, "end": 0, "wanted": wanted},
            {"total": primes_below(end), "end": end},
        )


EXERCISES = [
    Exercise(
        id="29.1",
        title="Side by side",
        file_name="halves.py",
        starter=HERE / "halves/starter.py",
        solution=HERE / "halves/solution.py",
        check=check_halves,
        hints=[
            "Two things hold the second half back: its `after`, and its core.",
            "Once the second no longer waits for the first, the sum has to wait for both.",
        ],
        wrong_answers=[
            WrongAnswer("the same core", {"(1, 1)": "(0, 1)"}, "waits for the other"),
            WrongAnswer("adds too soon", {"[first, second]": "[second]"}, "should be"),
        ],
    ),
    Exercise(
        id="29.2",
        title="Enough primes",
        file_name="enough.py",
        starter=HERE / "enough/starter.py",
        solution=HERE / "enough/solution.py",
        check=check_enough,
        hints=[
            "Three nodes in a chain: a `cpu`, the command, and another `cpu`.",
            "You need two more registers: where this round begins, and what it found.",
            "`lt(graph.again, a, b)` asks for another round while `a` is less than `b`.",
        ],
        wrong_answers=[WrongAnswer("the test turned round", {".lt(": ".ge("}, "should be")],
    ),
]
