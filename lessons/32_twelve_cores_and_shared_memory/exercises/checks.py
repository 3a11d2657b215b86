"""The exercises of lesson 32."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
MOST_MICROSECONDS = 200
HATCH_WORDS = 64
ATOMIC = "__atomic_fetch_add(&counts[text[at]], 1, __ATOMIC_RELAXED)"


def expect_words(got: np.ndarray, expected: np.ndarray) -> None:
    if len(wrong := np.flatnonzero(got != expected)):
        at = wrong[0]
        raise WrongResult(f"Word {at} is {got[at]}, and should be {expected[at]}.")


def working_cores(run: km.Run) -> int:
    """How many did more than a token part of the work."""
    cycles = np.ravel([thread.busy_cycles for thread in run.threads.values()])
    return int(np.sum(cycles > cycles.max() / 8))


def count_bytes(trial: Trial, text: np.ndarray) -> km.Run:
    doing = f"the counts of {len(text):,} bytes"
    run = trial.run_thread(doing, regions={"text": text, "counts": 1024})
    expect_words(run.thread.read("counts").view(np.uint32), np.bincount(text, minlength=256))
    return run


def check_histogram(trial: Trial) -> None:
    quarter, short = trial.rng.integers([1900, 1], [2100, 4]).tolist()
    # Few letters, so that the cores often meet at one counter.
    count_bytes(trial, trial.rng.choice(trial.rng.integers(0, 256, 3, np.uint8), 4 * quarter + 3))
    count_bytes(trial, trial.rng.integers(0, 256, short, np.uint8))
    run = count_bytes(trial, trial.rng.integers(0, 256, 4 * quarter, np.uint8))
    if (cores := working_cores(run)) < 4:
        raise WrongResult(f"The counts are right, but {cores} of the four cores did the counting.")


def hailstones(trial: Trial, count: int) -> km.Run:
    run = trial.run_thread(
        f"{count} hailstones", regions={"steps": 4 * count}, words=[count], clusters=[1, 2, 3]
    )
    numbers, expected = np.arange(count), np.zeros(count, int)
    while (going := numbers > 1).any():
        expected += going
        numbers = np.where(going & (numbers % 2 == 1), 3 * numbers + 1, numbers // 2)
    expect_words(sum(one.read("steps").view(np.uint32) for one in run.threads.values()), expected)
    return run


def check_twelve(trial: Trial) -> None:
    # The first leaves a remainder among 3, 4 and 12.
    dozens, over = int(trial.rng.integers(183, 191)), int(trial.rng.choice([5, 7, 11]))
    run = hailstones(trial, 12 * dozens + over)
    took = max(result.microseconds for result in run.thread_results().values())
    if took > MOST_MICROSECONDS:
        raise WrongResult(f"The counts are right, but took {took:.0f} modelled µs.")
    if (cores := working_cores(run)) <= 4:
        raise WrongResult(f"The counts are right, but {cores} of the twelve cores did the work.")
    hailstones(trial, int(trial.rng.choice([4, 8])))


def check_hatch(trial: Trial) -> None:
    key = int(trial.rng.integers(2**32))
    message = trial.rng.integers(0, 2**32, HATCH_WORDS * trial.rng.integers(3, 30), np.uint32)
    scratch = trial.session.tensor(np.zeros((1, HATCH_WORDS)), "uint32", shard_grid=(1, 1))

    def show_the_hatch(run: km.Run) -> None:
        bank, address = run.thread.regions.address("hatch")
        run.submit(1, group=(0, 1), args=[bank, address, scratch.address, key])

    run = trial.run_thread(
        f"the cipher of {len(message):,} words",
        regions={"hatch": 4 * HATCH_WORDS, "message": message},
        loaded=show_the_hatch,
    )
    cipher = [key]
    for word in message.tolist():
        cipher.append((69069 * cipher[-1] + word) % 2**32)
    expect_words(run.thread.read("message").view(np.uint32), np.array(cipher[1:]))


EXERCISES = [
    Exercise(
        id="32.1",
        title="A histogram without a race",
        file_name="thread.c",
        starter=HERE / "histogram/starter.c",
        solution=HERE / "histogram/solution.c",
        given=[HERE / "writer.cpp"],
        check=check_histogram,
        bug_hunt=True,
        hints=[
            "Which line can two cores run on the same word at once?",
            "`__atomic_fetch_add` takes the counter's address.",
        ],
        wrong_answers=[
            WrongAnswer(
                "volatile is not atomic",
                {ATOMIC: "++counts[text[at]]", "uint32_t* counts": "volatile uint32_t* counts"},
                "[race]",
            ),
            WrongAnswer(
                "one core counts",
                {"at = core": "at = core ? length : 0", "at += 4": "++at"},
                says="1 of the four cores",
            ),
            WrongAnswer(
                "takes turns by the clock",
                {
                    "__atomic_fetch_add(&counts[text[at]], 1, __ATOMIC_RELAXED)": (
                        "++counts[text[at]]"
                    ),
                    "uint64_t length;": (
                        "uint64_t length; for (volatile int n = 0; n < 30000 * core; ++n) {}"
                    ),
                },
                says="[race]",
            ),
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
            "Follow `twelve.c`, with your function in the place of `fill_on_twelve`.",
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
            WrongAnswer(
                "fills the whole of the last dozen",
                {"i < count": "i < 2304"},
                says="The check asked for",
            ),
        ],
    ),
    Exercise(
        id="32.3",
        title="Through the hatch",
        file_name="thread.c",
        starter=HERE / "hatch/starter.c",
        solution=HERE / "hatch/solution.c",
        given=[HERE / "hatch/writer.cpp", HERE / "commands.h"],
        check=check_hatch,
        hints=[
            "A piece takes six steps: copy in, flush, submit, wait, invalidate, and copy out.",
            "Only the hatch needs the flush and the invalidate, but it needs them for every piece.",
        ],
        wrong_answers=[
            WrongAnswer("flushes the message", {"kmx_flush(0)": "kmx_flush(1)"}, "missed-flush"),
            WrongAnswer(
                "invalidates once",
                {"kmx_invalidate(0)": "if (first == 0) kmx_invalidate(0)"},
                says="missed-invalidate",
            ),
        ],
    ),
]
