"""The exercises of lesson 10."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def expect(trial: Trial, run: km.Run, args: tuple[int, int], expected: int, doing: str) -> None:
    got = trial.command(run, 1, args, doing.format(*args))
    if got != expected:
        raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_countdown(trial: Trial) -> None:
    cases = [(10, 5), (10, 3), (0, 4), (2, 7), *trial.rng.integers([50, 1], [900, 20], (4, 2))]
    cases += [
        (1, 1),
        (7, 7),
        (8, 7),
        (5, 1),
        trial.rng.integers([10**7, 4 * 10**6], [10**8, 10**7]),
    ]
    with trial.running() as run:
        for n, step in cases:
            doing = "a countdown from {} in steps of {}"
            expect(trial, run, (n, step), sum(range(n, 0, -step)), doing)


def check_divisor(trial: Trial) -> None:
    pairs = [(18, 12), (12, 18), (9, 4), (7, 7), (5, 0), (0, 5), (0, 0), (1, 1), (8, 1), (1, 8)]
    pairs += list(trial.rng.integers(1, 999, (4, 2)) * trial.rng.integers(2, 50))
    pairs += [trial.rng.integers(1000, 9999, 2) * trial.rng.integers(70_000, 200_000)]
    with trial.running() as run:
        for a, b in pairs:
            doing = "the greatest common divisor of {} and {}"
            expect(trial, run, (a, b), np.gcd(a, b), doing)


def check_survivor(trial: Trial) -> None:
    odd = 2 * trial.rng.integers(1, 5000, 8) + 1
    numbers, outcomes = odd << trial.rng.integers(0, 5, 8), dict(enumerate(odd.tolist()))
    *places, last = trial.rng.permutation(8).tolist()
    numbers[places[:2]] = 0, 5_000_000
    outcomes |= {places[0]: "stuck", places[1]: "fault", -1: "refused"}
    places = [*trial.rng.permutation([*places, -1]).tolist(), last]
    table = trial.session.tensor([numbers], "uint32", shard_grid=(1, 1))
    given, doing = (trial.session, table.address, places), f"the places {places}"
    did = trial.call_host("odd_parts", *given, doing=doing, allow=["assert", "endless-loop"])
    expected = [outcomes[place] for place in places]
    if np.array(did.result, object).tolist() != expected:
        raise WrongResult(f"`odd_parts` returned {did.result!r}, and should return {expected}.")
    if len(did.runs) > 3:
        raise WrongResult(
            f"The outcomes are right, but it loads {len(did.runs)} times, and only two errors "
            "ended a run. On a real card each load takes about a second."
        )


EXERCISES = [
    Exercise(
        id="10.1",
        title="The countdown",
        file_name="writer.cpp",
        starter=HERE / "countdown/starter.cpp",
        solution=HERE / "countdown/solution.cpp",
        check=check_countdown,
        bug_hunt=True,
        hints=[
            "Follow `left` by hand: 10, 7, 4, 1, and then what? It is a `uint32_t`.",
            "Either stop before the subtraction would go below 0, or count upwards how much has "
            "been taken away.",
        ],
        wrong_answers=[
            WrongAnswer(
                "drops the last term", {"taken < n": "taken + step <= n"}, says="should be"
            ),
            WrongAnswer(
                "guesses where it has wrapped",
                {
                    "taken = 0; taken < n; taken += step) sum += n - taken": (
                        "left = n; left < 100000; left -= step) sum += left"
                    ),
                },
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="10.2",
        title="Three bugs",
        file_name="writer.cpp",
        starter=HERE / "divisor/starter.cpp",
        solution=HERE / "divisor/solution.cpp",
        check=check_divisor,
        bug_hunt=True,
        hints=[
            "Python's `a, b = b, a % b` changes both at once. Which `a` does the second line "
            "here see?",
            "An `ASSERT` can be the bug. Try the method by hand on `(4, 6)`: does it need `a > b`?",
            "The writer's return value is not an answer to Python. What happens to a command "
            "when it is false?",
        ],
        wrong_answers=[
            WrongAnswer(
                "keeps the ASSERT",
                {"while (b != 0)": "ASSERT(a > b); while (b != 0)"},
                says="an ASSERT failed",
            ),
            WrongAnswer(
                "does not report a 1", {"return true;": "return a > 1;"}, says="never-reported"
            ),
            WrongAnswer(
                "knows no 0 for an answer", {"return true;": "return a > 0;"}, says="never-reported"
            ),
        ],
    ),
    Exercise(
        id="10.3",
        title="Carry on after an error",
        file_name="host.py",
        starter=HERE / "survivor/starter.py",
        solution=HERE / "survivor/solution.py",
        given=[HERE / "survivor/odd_part.cpp"],
        check=check_survivor,
        hints=[
            "Put the `submit` and the `wait` in one `try`, with an `except` for each of three "
            "classes. The lesson's table says which they are.",
            "The table's last column says which two errors end the run. After those, and only "
            "those, do `run = session.load(program)`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "always loads again",
                {'append("refused")': 'append("refused")\n            run = session.load(program)'},
                says="loads 4 times",
            ),
            WrongAnswer(
                "takes a fault for a hang",
                {'append("fault")': 'append("stuck")'},
                says="should return",
            ),
        ],
    ),
]
