"""The exercises of lesson 9."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_batch(trial: Trial) -> None:
    ranges = [(3, 5), (9, 1), (11, 0), (2 * int(trial.rng.integers(500, 5000)) + 1, 150)]
    with trial.running() as run:
        for first, count in ranges:
            numbers = range(first, first + 2 * count, 2)
            expected = sum(bool((n % np.arange(2, int(n**0.5) + 1)).all()) for n in numbers)
            doing = f"the primes among {count} odd numbers, starting at {first}"
            got = trial.command(run, 1, [first, count], doing)
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_average(trial: Trial) -> None:
    samples = trial.rng.integers(10, 1000, 40).tolist()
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
        ],
    ),
]
