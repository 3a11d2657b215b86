"""Problem 7: sorting keys on 120 cores."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference, built_on
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
SHAPE = 120, 256
KEYS = SHAPE[0] * SHAPE[1]
# Each of the eight DRAM banks reads 47 bytes a cycle, or writes 43.
LIMIT = 4 * KEYS // (8 * 47) + 4 * KEYS // (8 * 43)


def check(trial: Trial) -> None:
    values = trial.rng.integers(0, 2**32, KEYS)
    values[:2] = 0, 2**32 - 1
    values[-100:] = values[:100]
    values = trial.rng.permutation(values).reshape(SHAPE)
    keys = trial.session.tensor(values, "uint32", name="keys")
    out = trial.session.tensor(np.full(SHAPE, 999), "uint32", name="out")
    score(trial, keys, out, doing=f"a sort of {KEYS:,} keys")
    got, expected = out.read(), np.sort(values, axis=None).reshape(SHAPE)
    if len(wrong := np.argwhere(got != expected)):
        row, column = wrong[0]
        missing = np.isin(expected, got, invert=True).sum()
        raise WrongResult(
            f"{len(wrong):,} of the {KEYS:,} places of out hold a wrong key, and {missing:,} keys "
            f"are nowhere in it.\nThe first is out[{row}, {column}]: it is {got[row, column]:,} "
            f"and should be {expected[row, column]:,}."
        )


EXERCISES = [
    Problem(
        id="P7",
        title="Sort",
        after=29,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference(
                "Every core picks its bucket out of all the keys", built_on(HERE, "bronze"), 640_886
            ),
            Reference(
                "Send each key to its bucket's core", built_on(HERE, "bronze", "silver"), 68_879
            ),
            Reference(
                "Place keys by counting, and hardly compare them",
                built_on(HERE, "bronze", "silver", "gold"),
                48_151,
            ),
        ],
        limit=LIMIT,
        limit_is="read and write every key once",
        hints=[
            "For bronze: give each core a 120th of the range of keys. `static_cast<uint64_t>(key) "
            "* 120 >> 32` is the core that owns a key. Every core reads all the keys, keeps its "
            "own in a local array, and counts those of the cores before it. That count is where "
            "its keys start in `out`. A plain insertion sort is too slow for the medal, but "
            "Shell's sort or a heapsort will do.",
            "For silver: every key is looked at 120 times. Let each core read one row, put each "
            "key in a slot for its owner, and write each slot into that owner's L1. A second, "
            "exclusive command sorts what has come. If a slot also says how many of its sender's "
            "keys went to earlier cores, the sum of those numbers is where the bucket starts.",
            "For gold: most of the time now goes to comparing and jumping. A bucket's keys are "
            "evenly spread too, so the same trick works inside a core. Count the keys in each "
            "256th of the bucket, turn the counts into starting places, and put each key at its "
            "place. An insertion sort then has almost nothing left to do. Keep the arrays in the "
            "CPU's own memory.",
        ],
        wrong_answers=[
            WrongAnswer(
                "keys compared as signed numbers",
                {"(key) * kCores": "(key ^ 0x80000000) * kCores"},
                "0 keys are nowhere in it",
            ),
            WrongAnswer(
                "a bucket that is not lined up",
                {"staging + first * kKeyBytes % 16": "staging"},
                "misaligned-transfer",
            ),
        ],
    )
]
