"""The exercises of lesson 14."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
# Ways to fill the six cores of one row of a panel.
BENCHES = [(6,), (5, 1), (4, 2), (3, 3), (4, 1, 1), (2, 2, 2), (3, 2, 1), (2, 2, 1, 1)]


def check_movable(trial: Trial) -> None:
    queued = [(12, 1000), *trial.rng.integers([2, 500], [12, 2000], (2, 2)).tolist()]
    queued += [trial.rng.integers([13, 1600], [40, 2300]).tolist(), (1, 77), (120, 2000), (9, 5)]
    # A short job may be over before the next is seated, so one is also put far from core 0.
    far, count, n = trial.rng.integers([90, 5, 500], [110, 10, 2000]).tolist()
    jobs = [*queued, (count, n)]
    parts = [trial.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10)) for _ in jobs]
    with trial.running() as run:
        handles = [
            run.submit(1, group=size, queued=True, args=[part.address, items])
            for (size, items), part in zip(queued, parts, strict=False)
        ]
        run.wait(handles, timeout=None)
        groups = [*map(run.group, handles), (far, count)]
        trial.command(
            run, 1, [parts[-1].address, n], f"a job on the group {groups[-1]}", groups[-1]
        )
    for (_, n), part, (first, count) in zip(jobs, parts, groups, strict=True):
        asked = f"The check asked for n = {n}, on the group {first, count}."
        each, expected = (
            part.read()[first : first + count, 0].astype(np.int64),
            np.sum(np.arange(n, dtype=np.int64) ** 2),
        )
        if each.sum() != expected:
            raise WrongResult(
                f"{asked}\n\nThe sum of the parts is {each.sum()}, and should be {expected}."
            )
        # A member may have the remainder as well as a share. Equal parts are a divided total.
        two_shares = np.sum(np.arange(n, dtype=np.int64)[-2 * (n // count) :] ** 2)
        is_shared = each.min() > 0 and each.max() <= two_shares and np.ptp(each) > count
        if count > 1 and n >= count**2 and not is_shared:
            raise WrongResult(
                f"{asked}\n\nThe sum is right, but the parts are {each.tolist()}. "
                "Each member should add up the squares of its own share of the numbers."
            )


def fault_in(firsts: object, counts: list[int]) -> str | None:
    if not isinstance(firsts, list) or len(firsts) != len(counts):
        return f"The answer should be a list of {len(counts)} first cores."
    owners = {}
    for first, count in zip(firsts, counts, strict=True):
        if not isinstance(first, int) or not 0 <= first < 120:
            return f"{first!r} is not the number of a core."
        group = first, count
        if first % 6 + count > 6:
            return f"The group {group} leaves its row or its panel."
        for core in range(first, first + count):
            if core in owners:
                return f"The groups {owners[core]} and {group} share core {core}."
            owners[core] = group
    return None


def check_seating(trial: Trial) -> None:
    def filling(benches: int) -> list[int]:
        counts = [n for bench in trial.rng.choice(len(BENCHES), benches) for n in BENCHES[bench]]
        return trial.rng.permutation(counts).tolist()

    cases = [[2, 5, 3], [4], filling(7), *(filling(20) for _ in range(6)), sorted(filling(20))]
    cases += [[1] * 20 + [5] * 20, [2] * 20 + [4] * 20, [2, 3, 1] * 20, [6] * 20, [1] * 120]
    results = trial.call_each("place", [[counts] for counts in cases], simplify=True)
    for counts, firsts in zip(cases, results, strict=True):
        if fault := fault_in(firsts, counts):
            raise WrongResult(f"The check asked for place({counts}).\n\n{fault}")


def check_timetable(trial: Trial) -> None:
    budget = 340
    short = trial.rng.permutation([6] * 12 + [12] * 12 + [24] * 2).tolist()
    jobs = [(cores, int(trial.rng.integers(35, 56))) for cores in short]
    jobs += [(cores, int(trial.rng.integers(280, 301))) for cores in (24, 6, 18)]
    jobs += [(12, int(trial.rng.integers(35, 56)))]
    log = trial.session.tensor(np.zeros((120, 32)), "uint32", shard_grid=(12, 10))
    did = trial.call_host("run_all", trial.session, log.address, jobs, doing=f"the jobs {jobs}")
    noted, firsts = log.read(), []
    for job, (cores, length) in enumerate(jobs):
        members = np.flatnonzero(noted[:, job] == length)
        if len(members) != cores or np.ptp(members) != cores - 1:
            raise WrongResult(
                f"Job {job} should run for {length} µs on a group of {cores} cores. The cores "
                f"that did so are {members.tolist()}."
            )
        firsts.append(int(members[0]))
    if not np.array_equal(did.result, firsts):
        raise WrongResult(f"`run_all` returned {did.result!r}, but the first cores were {firsts}.")
    if (took := did.microseconds) > budget:
        raise WrongResult(
            f"Every job ran, but they took {took:.0f} modelled µs, and the budget is {budget}. "
            "`CardView(checked_run())` shows which cores stand idle, and when."
        )


EXERCISES = [
    Exercise(
        id="14.1",
        title="A kernel that can be moved",
        file_name="writer.cpp",
        starter=HERE / "movable/starter.cpp",
        solution=HERE / "movable/solution.cpp",
        check=check_movable,
        bug_hunt=True,
        hints=[
            "Two things in that line are true only of the group `(0, 12)`. The command knows "
            "both of them for any group.",
        ],
        wrong_answers=[
            WrongAnswer("keeps the size", {"group.size": "12"}, says="should be"),
            WrongAnswer("keeps the core's number", {"group.rank": "writer.me()"}, says="should be"),
            WrongAnswer(
                "the leader does it all",
                {"n, group.rank, group.size": "group.rank ? 0 : n, 0, 1"},
                says="its own share",
            ),
            WrongAnswer(
                "shares out the total",
                {
                    "n, group.rank, group.size": "n, 0, 1",
                    "= sum;": "= km::partition(sum, group.rank, group.size).len;",
                },
                says="its own share",
            ),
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
            WrongAnswer(
                "only keeps the ones for last",
                {"-counts[job]": "counts[job] == 1"},
                says="StopIteration",
            ),
        ],
    ),
    Exercise(
        id="14.3",
        title="A timetable",
        file_name="host.py",
        starter=HERE / "timetable/starter.py",
        solution=HERE / "timetable/solution.py",
        given=[HERE / "timetable/job.cpp"],
        check=check_timetable,
        hints=[
            "Begin by queueing the jobs as they come, with a `depth` that lets them all be in "
            "flight. `run.group(handle)` gives a job's place once it has run.",
            "The dispatcher seats queued commands in the order that you submit them, and that "
            "order is yours to choose. Which jobs cannot afford to start late? Keep each job's "
            "own number when you sort.",
        ],
        wrong_answers=[
            WrongAnswer("queues them as they come", {"-jobs[job][1]": "job"}, says="the budget is"),
            WrongAnswer("keeps the default depth", {", depth=len(jobs)": ""}, says="the budget is"),
        ],
    ),
]
