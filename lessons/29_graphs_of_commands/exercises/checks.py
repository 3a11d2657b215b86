"""The exercises of lesson 29."""

import math
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult
from komorebi.engines.graph import Graph, GraphResult

HERE = Path(__file__).parent
NTH_MICROSECONDS = 1500


def primes_below(end: int) -> int:
    return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(2, end))


def asking(bindings: dict[str, int]) -> str:
    return f"The check asked for a run with {bindings}."


def run_graph(
    trial: Trial, bindings: dict[str, int], expected: dict[str, int]
) -> tuple[GraphResult, km.Run]:
    """Runs the answer's graph, which must leave the `expected` values in its bindings."""
    graph = Graph(max_runs=20)
    registers = trial.build_graph("build", graph)
    asked = asking(bindings)
    program = km.Program("primes", {"writer": HERE / "primes.cpp"})
    run = trial.session.load(program, deadline=0.003)
    try:
        result = run.run_hostfed(graph, bindings, timeout=60)
    except (ValueError, km.CommandRejected) as error:
        raise WrongResult(f"{asked}\n\n{error}") from None
    if result.error:
        raise WrongResult(f"{asked}\n\nThe graph stopped: {result.error.message}.")
    run.stop()
    for name, value in expected.items():
        if (got := result.registers[registers[name]]) != value:
            raise WrongResult(f"{asked}\n\n`{name}` is {got} and should be {value}.")
    if any(sent.handler != 1 for sent in result.commands):
        raise WrongResult(f"{asked}\n\nIt is handler 1 that counts primes.")
    return result, run


def execute(
    trial: Trial, bindings: dict[str, int], expected: dict[str, int]
) -> tuple[dict[int, range], km.Trace]:
    """Also wants each number tried once. Returns those that each command tried, by its handle."""
    result, run = run_graph(trial, bindings, expected)
    tried = {sent.handle: range(*(*sent.args, 0, 0)[:2]) for sent in result.commands}
    end = (bindings | expected)["end"]
    times = np.bincount([n for numbers in tried.values() for n in numbers], minlength=end)
    if (times[2:end] != 1).any():
        number = 2 + np.flatnonzero(times[2:end] != 1)[0]
        raise WrongResult(
            f"{asking(bindings)}\n\nThe total is right, but the commands try the number {number} "
            f"{times[number]} times. They should try each number once."
        )
    return {handle: numbers for handle, numbers in tried.items() if numbers}, run.trace()


def check_halves(trial: Trial) -> None:
    # Each half is the longer once, so waiting for either alone is not enough.
    for middle, end in trial.rng.integers(
        [[400, 550], [250, 700]], [[500, 600], [300, 800]]
    ).tolist():
        bindings = {"total": 0, "middle": middle, "end": end}
        tried, trace = execute(trial, bindings, {"total": primes_below(end)})
        if max(map(len, tried.values())) > max(middle, end - middle):
            raise WrongResult("The check asked for two halves, but one command does more than one.")
        stages = [next(iter(trace.command(handle).values())) for handle in tried]
        if max(at["taken"] for at in stages) > min(at["written"] for at in stages):
            raise WrongResult(
                "The check asked for two halves at once, but one waits for the other."
            )


def check_enough(trial: Trial) -> None:
    exact = primes_below(100 * int(trial.rng.integers(2, 5)))
    for wanted in (exact, exact + 1, *trial.rng.integers([1, 150], [26, 280]).tolist()):
        end = next(end for end in range(100, 2000, 100) if primes_below(end) >= wanted)
        bindings = {"total": 0, "end": 0, "wanted": wanted}
        execute(trial, bindings, {"total": primes_below(end), "end": end})


def check_nth(trial: Trial) -> None:
    primes = [n for n in range(2, 4096) if all(n % d for d in range(2, math.isqrt(n) + 1))]
    for wanted in (1, *trial.rng.integers([2, 400], [200, len(primes) + 1]).tolist()):
        bindings = {"low": 0, "high": 4096, "wanted": wanted}
        _, run = run_graph(trial, bindings, {"low": primes[wanted - 1]})
        if (microseconds := run.cycles / km.session.aiclk_mhz()) > NTH_MICROSECONDS:
            raise WrongResult(
                f"{asking(bindings)}\n\nThe prime is right, but it takes {microseconds:,.0f} "
                f"modelled µs, and the budget is {NTH_MICROSECONDS:,}."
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
            WrongAnswer("adds too soon", {"[first, second]": "[second]"}, "either may be first"),
            WrongAnswer(
                "waits for the first only",
                {"[first, second]": "[first]"},
                says="either may be first",
            ),
            WrongAnswer(
                "one half is all of it",
                {"[0, middle]": "[0, end]", "[middle, end]": "[end, end]"},
                says="more than one",
            ),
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
            "You need two more graph registers: where this round begins, and what it found.",
            "`lt(graph.again, a, b)` asks for another round while `a` is less than `b`.",
        ],
        wrong_answers=[
            WrongAnswer("the test turned round", {".lt(": ".ge("}, "should be"),
            WrongAnswer(
                "trusts the order of the lines", {", after=[move]": ""}, says="either may be first"
            ),
            WrongAnswer(
                "counts from 0 in every round",
                {"[begin, end]": "[0, end]", "add(total, total, found)": "mov(total, found)"},
                says="each number once",
            ),
        ],
    ),
    Exercise(
        id="29.3",
        title="The 500th prime",
        file_name="nth.py",
        starter=HERE / "nth/starter.py",
        solution=HERE / "nth/solution.py",
        check=check_nth,
        hints=[
            "A round is a `cpu` node for `middle`, the command, and a `cpu` node for the test.",
            "The `if` and the `else` are a `cpu` node each, with `skip_if_zero`. Make one flag "
            "with `lt` and the other with `ge`. A last node, after both, sets `again`.",
            "Keep the number of primes below `low` in a graph register. Then a round has to count "
            "only from `low` to `middle`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "counts from 0 in every round",
                {
                    "[low, middle]": "[0, middle]",
                    "add(below_middle, below_low,": "mov(below_middle,",
                },
                says="the budget",
            ),
            WrongAnswer("stops a round early", {"const(1)": "const(2)"}, says="should be"),
        ],
    ),
]
