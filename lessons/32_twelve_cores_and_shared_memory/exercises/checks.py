"""The exercises of lesson 32."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
MOST_MICROSECONDS = 200
ATOMIC = "__atomic_fetch_add(&counts[text[at]], 1, __ATOMIC_RELAXED)"


def expect_words(got: np.ndarray, expected: np.ndarray) -> None:
    if len(wrong := np.flatnonzero(got != expected)):
        at = wrong[0]
        raise WrongResult(f"Word {at} is {got[at]}, and should be {expected[at]}.")


def check_histogram(trial: Trial) -> None:
    # Few letters, so that the cores often meet at one counter.
    text = trial.rng.choice(trial.rng.integers(0, 256, 3, np.uint8), 8003)
    run = trial.run_thread("the counts of 8,003 bytes", regions={"text": text, "counts": 1024})
    expect_words(run.thread.read("counts").view(np.uint32), np.bincount(text, minlength=256))


def check_twelve(trial: Trial) -> None:
    count = int(trial.rng.integers(2200, 2300))
    run = trial.run_thread(
        f"{count} hailstones", regions={"steps": 4 * count}, words=[count], clusters=[1, 2, 3]
    )
    numbers, expected = np.arange(count), np.zeros(count, int)
    while (going := numbers > 1).any():
        expected += going
        numbers = np.where(going & (numbers % 2 == 1), 3 * numbers + 1, numbers // 2)
    expect_words(sum(one.read("steps").view(np.uint32) for one in run.threads.values()), expected)
    took = max(result.microseconds for result in run.thread_results().values())
    if took > MOST_MICROSECONDS:
        raise WrongResult(f"The counts are right, but took {took:.0f} modelled microseconds.")


EXERCISES = [
    Exercise(
        id="32.1",
        title="A histogram without a race",
        file_name="thread.c",
        starter=HERE / "histogram/starter.c",
        solution=HERE / "histogram/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_histogram,
        hints=[
            "Which line can two cores run on the same word at once?",
            "`__atomic_fetch_add` takes the counter's address.",
        ],
        wrong_answers=[
            WrongAnswer(
                "volatile is not atomic",
                {ATOMIC: "++counts[text[at]]", "uint32_t* counts": "volatile uint32_t* counts"},
                "should be",
            )
        ],
    ),
    Exercise(
        id="32.2",
        title="Hailstones on twelve cores",
        file_name="thread.c",
        starter=HERE / "twelve/starter.c",
        solution=HERE / "twelve/solution.c",
        given=[HERE / "writer.cpp", HERE / "hailstone.h"],
        check=check_twelve,
        hints=[
            "`kmx_main` can be the lesson's, with your function in the place of `paint`.",
            "Number the cores from 0 to 11. Each starts at its own number, and steps by 12.",
        ],
        wrong_answers=[
            WrongAnswer(
                "every cluster does it all",
                {"(cluster - 1) * 4 + core": "core", "+= 12": "+= 4"},
                "should be",
            ),
            WrongAnswer(
                "the lead alone",
                {"(cluster - 1) * 4 + core": "cluster > 1 ? count : core", "+= 12": "+= 4"},
                "but took",
            ),
        ],
    ),
]
