"""The exercises of lesson 30."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_peak(trial: Trial) -> None:
    # The first climbs past 32 bits, and the second is its own peak.
    for start in (int(trial.rng.choice([159_487, 270_271, 704_511])), 64):
        number = peak = start
        while number > 1:
            number = 3 * number + 1 if number % 2 else number // 2
            peak = max(peak, number)
        run = trial.run_thread(f"the peak from {start:,}", regions={"unused": 4}, words=[start])
        got, expected = run.thread_result().words, [peak % 2**32, peak >> 32]
        if got != expected:
            raise WrongResult(f"The words were {got}. The peak is {peak:,}, which is {expected}.")


def check_letters(trial: Trial) -> None:
    text = trial.rng.integers(0, 256, trial.rng.integers(500, 900), np.uint8)
    run = trial.run_thread(
        f"the counts of {len(text)} bytes", regions={"text": text, "counts": 1024}
    )
    got, expected = run.thread.read("counts").view(np.uint32), np.bincount(text, minlength=256)
    if len(wrong := np.flatnonzero(got != expected)):
        byte = wrong[0]
        raise WrongResult(f"Counter {byte} is {got[byte]}, and should be {expected[byte]}.")


EXERCISES = [
    Exercise(
        id="30.1",
        title="The highest hailstone",
        file_name="thread.c",
        starter=HERE / "peak/starter.c",
        solution=HERE / "peak/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_peak,
        hints=["Both `number` and `peak` need 64 bits.", "The high half is `peak >> 32`."],
        wrong_answers=[
            WrongAnswer("a narrow number", {"uint64_t number": "uint32_t number"}, "The words were")
        ],
    ),
    Exercise(
        id="30.2",
        title="Count the letters",
        file_name="thread.c",
        starter=HERE / "letters/starter.c",
        solution=HERE / "letters/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_letters,
        hints=[
            "Declare `uint64_t length;`, and pass `&length` where the lesson passed `NULL`.",
            "Point at the text with `const uint8_t*`, and use each byte as an index.",
        ],
        wrong_answers=[
            WrongAnswer("signed bytes", {"const uint8_t*": "const int8_t*"}, "thread-wild-pointer")
        ],
    ),
]
