"""The exercises of lesson 30."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_peak(trial: Trial) -> None:
    # The first two climb past 32 bits, and the last is its own peak.
    high, low, power = trial.rng.integers([750_000_000, 3, 2], [2**30, 5000, 31]).tolist()
    famous = int(trial.rng.choice([159_487, 270_271, 704_511]))
    for start in (famous, 2 * high + 1, 2 * low + 1, 2**power):
        number = peak = start
        while number > 1:
            number = 3 * number + 1 if number % 2 else number // 2
            peak = max(peak, number)
        run = trial.run_thread(f"the peak from {start:,}", regions={"unused": 4}, words=[start])
        got, expected = run.thread_result().words, [peak % 2**32, peak >> 32]
        if got != expected:
            raise WrongResult(f"The words were {got}. The peak is {peak:,}, which is {expected}.")


def check_letters(trial: Trial) -> None:
    long = trial.rng.integers(0, 256, trial.rng.integers(1500, 2500), np.uint8)
    long[100:400] = long[100]  # more of one than a byte can count
    long[5:8] = 0, 255, 128  # a 0 does not end it
    for text in (long, trial.rng.integers(0, 256, trial.rng.integers(1, 8), np.uint8)):
        run = trial.run_thread(
            f"the counts of {len(text)} bytes", regions={"text": text, "counts": 1024}
        )
        got, expected = run.thread.read("counts").view(np.uint32), np.bincount(text, minlength=256)
        if len(wrong := np.flatnonzero(got != expected)):
            byte = wrong[0]
            raise WrongResult(f"Counter {byte} is {got[byte]}, and should be {expected[byte]}.")


def check_barrel(trial: Trial) -> None:
    for days in (int(trial.rng.integers(300, 400)), 1):
        capacity = int(trial.rng.integers(80, 200))
        rain = (trial.rng.exponential(capacity / 4, days) * (trial.rng.random(days) < 0.5)).astype(
            np.float32
        )
        rain[0] = capacity  # exactly full, which is no overflow
        expected, level, overflows = np.zeros(days), 0.0, 0
        for day in range(days):
            if day and abs(0.9 * level + rain[day] - capacity) < 0.1:
                rain[day] += 1  # or rounding could decide whether it overflows
            level = 0.9 * level + float(rain[day])
            overflows += level > capacity
            expected[day] = level = min(level, capacity)
        run = trial.run_thread(
            f"a barrel of {capacity} litres, over {days} days",
            regions={"rain": rain, "levels": 4 * days},
            words=[capacity],
        )
        trial.expect_close(run.thread.read("levels").view(np.float32), expected, "levels", 1e-4)
        if (got := run.thread_result().words) != [overflows]:
            raise WrongResult(f"The words were {got}, and should be [{overflows}].")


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
            WrongAnswer(
                "a narrow number", {"uint64_t number": "uint32_t number"}, "The words were"
            ),
            WrongAnswer(
                "leaves out the start",
                {"peak = number;\n    while": "peak = 0;\n    while"},
                says="The words were",
            ),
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
            WrongAnswer("signed bytes", {"const uint8_t*": "const int8_t*"}, "thread-wild-pointer"),
            WrongAnswer(
                "stops at a 0", {"at < length": "at < length && text[at]"}, says="should be"
            ),
        ],
    ),
    Exercise(
        id="30.3",
        title="A rain barrel",
        file_name="thread.c",
        starter=HERE / "barrel/starter.c",
        solution=HERE / "barrel/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_barrel,
        hints=[
            "`kmx_region` gives a size in bytes, and a `float` has four of them.",
            "Keep the level in a `float`. After the garden's share, 0.9 of it is left.",
            "`kmx_result` takes the address of your counter, and a count of 1.",
        ],
        wrong_answers=[
            WrongAnswer("a day for each byte", {" / sizeof(float)": ""}, "thread-wild-pointer"),
            WrongAnswer(
                "rains first",
                {"0.9f * level + rain[day]": "0.9f * (level + rain[day])"},
                "are wrong",
            ),
        ],
    ),
]
