"""Problem 11."""

from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
HEADS, TOKENS, FEATURES = SHAPE = 12, 320, 64
STACKED = HEADS * TOKENS, FEATURES
TOLERANCE = 0.05
DRAM_READ_RATE, DRAM_WRITE_RATE = 8 * 47, 8 * 43  # bytes a cycle, over all banks


def check(trial: Trial) -> None:
    rng = trial.rng
    # Every score is a whole number of halves below 128, and so exact in bfloat16.
    queries = rng.integers(-1, 2, SHAPE) / 2
    keys = rng.integers(-1, 2, SHAPE).astype(float)
    values = rng.integers(-128, 129, SHAPE) / 64
    # One feature moves all of a query's scores by as much as 100, so that exp alone overflows.
    loud = rng.integers(FEATURES)
    queries[..., loud] = rng.integers(-10, 11, (HEADS, TOKENS))
    keys[..., loud] = 10
    q = trial.session.tensor(queries.reshape(STACKED), "bfloat16", "tile", name="q")
    k = trial.session.tensor(keys.reshape(STACKED), "bfloat16", "tile", name="k")
    v = trial.session.tensor(values.reshape(STACKED), "bfloat16", "tile", name="v")
    out = trial.session.tensor(np.full(STACKED, 77), "bfloat16", "tile", name="out")
    score(trial, q, k, v, out, doing="the attention of 12 heads")
    scores = queries @ keys.transpose(0, 2, 1)
    e = np.exp(scores - scores.max(axis=2, keepdims=True))
    expected = e @ values / e.sum(axis=2, keepdims=True)
    trial.expect_close(out.read(), expected.reshape(STACKED), "out", TOLERANCE)


GENERAL = HERE.parents[1] / "10_softmax/exercises/common"
SHARED = [GENERAL / name for name in ("span.h", "writer.cpp", "pack_into.h")]
FUSED = [*SHARED, HERE / "bronze/steps.h", HERE / "silver/compute.cpp"]
READER, SHARING_READER = GENERAL / "reader.cpp", HERE / "common/sharing_reader.cpp"
BYTES = HEADS * TOKENS * FEATURES * 2  # of each tensor

EXERCISES = [
    Problem(
        id="P11",
        title="Attention",
        after=42,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference(
                "a launch for each step", [*HERE.glob("bronze/*.*"), READER, *SHARED], 73_669
            ),
            Reference("the scores stay in L1", [HERE / "silver/host.py", READER, *FUSED], 37_708),
            Reference(
                "multicast the keys and values",
                [HERE / "gold/host.py", SHARING_READER, *FUSED],
                20_139,
            ),
        ],
        limit=3 * BYTES // DRAM_READ_RATE + BYTES // DRAM_WRITE_RATE,
        limit_is="read q, k and v from DRAM once, and write the result",
        hints=[
            "Bronze: `q` has 120 strips, one for each core. Strip `s` belongs to head `s // 10`, "
            "whose keys are the 20 pages from `20 * (s // 10)`. Write three launches, with the "
            "scores and the weights in tensors of your own, and test each against numpy.",
            "Silver: a core writes ten tiles of scores to DRAM, only to read the same ten back. "
            "Make the three steps one compute kernel, which fills and empties those buffers "
            "itself.",
            "Gold: look at the profile's use of DRAM. Ten cores each read the same keys and "
            "values. Give each head a column of the grid, and let one core of it read them and "
            "multicast them to the other nine.",
            "Beyond gold: the vector unit now sets the pace. Try `exp_tile<true>` and a lower "
            "fidelity, and divide by the sums after the last product, where there are two tiles "
            "and not ten.",
        ],
        wrong_answers=[
            WrongAnswer("keys not transposed", {"kKeys, true)": "kKeys)"}, says="are wrong"),
            WrongAnswer(
                "no maximum subtracted",
                {"sub_tiles_bcast_cols(kScores, kMax": "sub_tiles_bcast_cols(kScores, kOnes"},
                says="are wrong",
            ),
        ],
    )
]
