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
]
