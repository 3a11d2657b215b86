"""The exercises of lesson 9."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_batch(trial: Trial) -> None:
    ranges = [(3, 5), (9, 1), (11, 0), (int(trial.rng.choice([5, 7, 11, 13, 31, 97])) ** 2, 1)]
    drawn = trial.rng.integers([[2, 2]] * 6 + [[500, 140]], [[500, 40]] * 6 + [[5000, 160]])
    ranges += [(2 * half + 1, count) for half, count in drawn.tolist()]
    with trial.running() as run:
        for first, count in ranges:
            numbers = range(first, first + 2 * count, 2)
            expected = sum(bool((n % np.arange(2, int(n**0.5) + 1)).all()) for n in numbers)
            doing = f"the primes among {count} odd numbers, starting at {first}"
            got = trial.command(run, 1, [first, count], doing)
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_average(trial: Trial) -> None:
    samples = trial.rng.integers(10, 1000, trial.rng.integers(260, 300)).tolist()
    samples[6:13] = [0, 0, 0, 0, *trial.rng.integers(10**5, 10**6, 3).tolist()]
    with trial.running() as run:
        handles = [run.submit(1, group=(0, 1), args=[sample], result=True) for sample in samples]
        events = run.wait(handles, timeout=None)
    for n, event in enumerate(events):
        window = samples[max(0, n - 3) : n + 1]
        if event.result != (expected := sum(window) // len(window)):
            raise WrongResult(
                f"The check asked for the mean of {window}, with command {n + 1}.\n\n"
                f"The result was {event.result}, and should be {expected}."
            )


def check_workers(trial: Trial) -> None:
    jobs, cores, budget = 60, 6, 400
    lengths = trial.rng.integers(18, 23, jobs)
    # Dealt in turn, all three long jobs go to one core, and cut into runs, two of them do.
    lengths[trial.rng.integers(4) + cores * np.arange(3)] = 240
    expected = trial.rng.integers(1, 10**6, jobs)
    row = np.column_stack([lengths * 1350, expected]).ravel()
    table = trial.session.tensor(np.tile(row, (120, 1)), "uint32", shard_grid=(12, 10))
    doing = f"{jobs} jobs on {cores} cores"
    did = trial.call_host("answers", trial.session, table.address, jobs, cores, doing=doing)
    if not np.array_equal(did.result, expected):
        raise WrongResult(
            f"`answers` returned {did.result!r}, and should return {expected.tolist()}."
        )
    traces = [run.trace() for run in did.runs]
    if (last := max(trace.select("take")["core"].max(initial=0) for trace in traces)) >= cores:
        raise WrongResult(f"The results are right, but core {last} is not one of yours.")
    if (took := did.microseconds) > budget:
        raise WrongResult(
            f"The results are right, but they took {took:.0f} modelled µs, and the budget is "
            f"{budget}. Does a core stand idle while jobs are left? Does the run's `depth` let "
            f"all {cores} work at once?"
        )


EXERCISES = [
    Exercise(
        id="9.1",
        title="Fewer, larger commands",
        file_name="writer.cpp",
        starter=HERE / "batch/starter.cpp",
        solution=HERE / "batch/solution.cpp",
        check=check_batch,
        hints=[
            "Number `i` of the range is `first + 2 * i`.",
            "Declare the counter inside the body, so that each command starts it at 0.",
        ],
        wrong_answers=[
            WrongAnswer("steps by one", {"2 * i": "i"}, says="should be"),
            WrongAnswer(
                "knows the sizes", {"i < count": "i < (count < 6 ? count : 150)"}, says="should be"
            ),
        ],
    ),
    Exercise(
        id="9.2",
        title="A moving average",
        file_name="writer.cpp",
        starter=HERE / "average/starter.cpp",
        solution=HERE / "average/solution.cpp",
        check=check_average,
        hints=[
            "Commands in flight still reach the body one at a time, in order. Keep four samples "
            "and a count outside it.",
            "`uint32_t recent[4] = {};` starts as zeros. If sample number `n` goes in `recent[n "
            "% 4]`, it always replaces the oldest.",
        ],
        wrong_answers=[
            WrongAnswer("always divides by four", {"(seen < 4 ? seen : 4)": "4"}, says="should be"),
            WrongAnswer("keeps three", {"seen % 4": "seen % 3"}, says="should be"),
            WrongAnswer(
                "takes a 0 for no sample",
                {"(seen < 4 ? seen : 4)": "(4 - !recent[1] - !recent[2] - !recent[3])"},
                says="should be",
            ),
            WrongAnswer("counts in a byte", {"uint32_t seen": "uint8_t seen"}, says="should be"),
        ],
    ),
    Exercise(
        id="9.3",
        title="Keep six cores busy",
        file_name="host.py",
        starter=HERE / "workers/starter.py",
        solution=HERE / "workers/solution.py",
        given=[HERE / "workers/job.cpp"],
        check=check_workers,
        hints=[
            "Give each core one job. Whenever `wait_any` returns, the core of that command is "
            "free: give it the next job. A dictionary from each handle to its job and its core "
            "remembers which that is.",
            "Take the handle out of the dictionary once you have its event. And six cores "
            "cannot work at once unless `load` allows six commands in flight.",
        ],
        wrong_answers=[
            WrongAnswer("keeps the default depth", {", depth=cores": ""}, says="the budget is"),
            WrongAnswer(
                "deals the jobs in turn",
                {"group=(core, 1)": "group=(next_job % cores, 1)"},
                says="the budget is",
            ),
        ],
    ),
]
