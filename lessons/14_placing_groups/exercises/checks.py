"""The exercises of lesson 14."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
# Ways to fill the six cores of one row of a panel.
BENCHES = [(6,), (5, 1), (4, 2), (3, 3), (4, 1, 1), (2, 2, 2)]


def check_movable(trial: Trial) -> None:
    jobs = [(12, 1000), *trial.rng.integers([2, 500], [12, 2000], (2, 2)).tolist(), (30, 1500)]
    parts = [trial.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10)) for _ in jobs]
    with trial.running() as run:
        handles = [
            run.submit(1, group=count, queued=True, args=[part.address, n])
            for (count, n), part in zip(jobs, parts, strict=True)
        ]
        run.wait(handles, timeout=None)
    # A short job may be over before the next is seated, so one is also put far from core 0.
    jobs.append((7, 900))
    parts.append(trial.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10)))
    groups = [*map(run.group, handles), (100, 7)]
    with trial.running() as run:
        trial.command(run, 1, [parts[-1].address, 900], "a job on the group (100, 7)", groups[-1])
    for (_, n), part, group in zip(jobs, parts, groups, strict=True):
        got, expected = part.read().sum(), np.sum(np.arange(n) ** 2)
        if got != expected:
            raise WrongResult(
                f"The check asked for n = {n}, on the group {group}.\n\n"
                f"The sum of the parts is {got}, and should be {expected}."
            )


def fault_in(firsts: object, counts: list[int]) -> str | None:
    firsts = firsts.tolist() if isinstance(firsts, np.ndarray) else firsts
    if not isinstance(firsts, list | tuple) or len(firsts) != len(counts):
        return f"The answer should be a list of {len(counts)} first cores."
    owners = {}
    for first, count in zip(firsts, counts, strict=True):
        if not isinstance(first, int | np.integer) or not 0 <= first < 120:
            return f"{first!r} is not the number of a core."
        group = int(first), count
        if first % 6 + count > 6:
            return f"The group {group} leaves its row or its panel."
        for core in range(first, first + count):
            if core in owners:
                return f"The groups {owners[core]} and {group} share core {core}."
            owners[core] = group
    return None


def check_seating(trial: Trial) -> None:
    full = [count for bench in trial.rng.choice(len(BENCHES), 20) for count in BENCHES[bench]]
    cases = [[2, 5, 3], trial.rng.permutation(full).tolist(), [1] * 20 + [5] * 20]
    for counts, firsts in zip(cases, trial.call_each("place", [[c] for c in cases]), strict=True):
        if fault := fault_in(firsts, counts):
            raise WrongResult(f"The check asked for place({counts}).\n\n{fault}")


EXERCISES = [
    Exercise(
        id="14.1",
        title="A kernel that can be moved",
        file_name="writer.cpp",
        starter=HERE / "movable/starter.cpp",
        solution=HERE / "movable/solution.cpp",
        check=check_movable,
        hints=[
            "Two things in that line are true only of the group `(0, 12)`. The command knows "
            "both of them for any group.",
        ],
        wrong_answers=[
            WrongAnswer("keeps the size", {"group.size": "12"}, says="should be"),
            WrongAnswer("keeps the core's number", {"group.rank": "writer.me()"}, says="should be"),
        ],
    ),
    Exercise(
        id="14.2",
        title="A seating plan",
        file_name="place.py",
        starter=HERE / "seating/starter.py",
        solution=HERE / "seating/solution.py",
        check=check_seating,
        hints=[
            "A row of a panel is a bench of 6 cores, and bench `b` starts at core `6 * b`. Keep "
            "a count of the seats that are taken on each of the 20.",
            "Go through the groups from the largest to the smallest, and put each on the first "
            "bench that has room. Remember each one's place in `counts`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "seats them as they come",
                {"key=lambda job: -counts[job]": "key=lambda job: job"},
                says="StopIteration",
            ),
            WrongAnswer(
                "lets a group hang over", {"<= 6)": "<= 7)"}, says="leaves its row or its panel"
            ),
        ],
    ),
]
