"""The exercises of lesson 6."""

import math
from numbers import Real
from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_clock(trial: Trial) -> None:
    times = trial.rng.integers(1, [24, 60, 60], (4, 3)).tolist()
    with trial.running() as run:
        for h, m, s in [*times, (23, 59, 59), (0, 0, 0), (times[0][0], 0, 0)]:
            since_midnight = h * 3600 + m * 60 + s
            doing = f"{since_midnight} seconds, which is {h:02}:{m:02}:{s:02}"
            got = trial.command(run, 1, [since_midnight], doing)
            if got != h << 16 | m << 8 | s:
                read = f"{got >> 16:02}:{got >> 8 & 255:02}:{got & 255:02}"
                raise WrongResult(f"The result was {got:#010x}, which reads as {read}.")


def check_root(trial: Trial) -> None:
    # Roots change at the squares. Past 46,340 an `int` cannot hold one.
    sides = [2, *trial.rng.integers([10, 5000, 46_341], [3000, 46_341, 65_535]).tolist()]
    numbers = [10, 0, 1, 2, *(side**2 - less for side in sides for less in (1, 0))]
    numbers += [2**32 - 1, 65_535**2, 65_535**2 - 1, int(trial.rng.integers(2**32))]
    with trial.running() as run:
        for n in numbers:
            got, expected = trial.command(run, 1, [n], f"the square root of {n}"), math.isqrt(n)
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_weather(trial: Trial) -> None:
    cores = trial.rng.choice(120, 3, replace=False).tolist()
    degrees = trial.rng.integers(-20, 30, (120, 365))
    degrees[cores[0]] += 25  # never a frost
    degrees[cores[1]] -= 20  # more than a byte can count
    degrees[cores[2], trial.rng.integers(256, 365)] = trial.rng.integers(-60, -20)
    year = trial.session.tensor(degrees, "int32", shard_grid=(12, 10))
    names = "lowest", "mean", "coldest_day", "frosts"
    with trial.running(args=lambda core: ([], [year.address], [])) as run:
        got = trial.call_host("summaries", run, cores, doing=f"the cores {cores}").result
        if np.array(got, object).shape != (len(cores), len(names)):
            raise WrongResult(f"`summaries` returned {got!r}, and not four numbers for each core.")
        for core, summary in zip(cores, got, strict=True):
            days = degrees[core]
            expected = days.min(), days.mean(), days.argmin(), np.sum(days < 0)
            for name, value, right in zip(names, summary, expected, strict=True):
                if not isinstance(value, Real) or not math.isclose(value, right, abs_tol=0.001):
                    raise WrongResult(
                        f"On core {core}, `{name}` is {value}, and should be {right:g}."
                    )


EXERCISES = [
    Exercise(
        id="6.1",
        title="Three answers in one",
        file_name="writer.cpp",
        starter=HERE / "clock/starter.cpp",
        solution=HERE / "clock/solution.cpp",
        check=check_clock,
        hints=[
            "`minutes << 8` moves the minutes up so that they start at bit 8.",
            "Shift each part to its place, and join the three with `|`. Three calls of "
            "`writer.result` would send only the last.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the minutes overlap the seconds",
                {"minutes << 8": "minutes << 4"},
                says="which reads as",
            ),
        ],
    ),
    Exercise(
        id="6.2",
        title="A square root",
        file_name="writer.cpp",
        starter=HERE / "root/starter.cpp",
        solution=HERE / "root/solution.cpp",
        check=check_root,
        hints=[
            "Start at 0, and go up by one for as long as the next number's square is at most `n`.",
            "65,536 squared is 2³², which a `uint32_t` holds as 0. Stop at 65,535, or multiply "
            "as `uint64_t`, which has 64 bits.",
        ],
        wrong_answers=[
            WrongAnswer("overflows", {"root < 65535 &&": ""}, says="the square root of 4294967295"),
            WrongAnswer("misses exact squares", {"<= n": "< n"}, says="should be"),
            WrongAnswer(
                "knows only the largest n",
                {
                    "const uint32_t n = command.a0;": "const int n = command.a0;",
                    "root = 0;": "root = n < 0 ? 65535 : 0;",
                },
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="6.3",
        title="Read the words",
        file_name="host.py",
        starter=HERE / "weather/starter.py",
        solution=HERE / "weather/solution.py",
        given=[HERE / "weather/writer.cpp"],
        check=check_weather,
        hints=[
            "Write a small function that asks one core one question, and returns the word. "
            "`np.uint32(word).view(np.int32)` reads it as a signed number, and `np.float32` "
            "works in the same way.",
            "For the third word, shift by 12 and not by 16. Twelve bits are three hexadecimal "
            "digits, so their mask is `0xFFF`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "converts the bits", {".view(np.float32)": ".astype(np.float32)"}, says="`mean` is"
            ),
            WrongAnswer("keeps a byte", {"0xFFF": "0xFF"}, says="`frosts` is"),
        ],
    ),
]
