"""The exercises of lesson 42."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
POISON = 1000


def given(kernel: str) -> list[Path]:
    names = ("buffers.h", "softmax.h", "strips.h", "writer.cpp", kernel)
    return [HERE / "given" / name for name in names]


def check_strips(
    trial: Trial,
    make: Callable[[tuple[int, int]], tuple[np.ndarray, np.ndarray]],
    scaler: float,
    length: int,
    **tolerance: float,
) -> None:
    """`make` gives an input of a shape, padded, and its result."""
    # The second command shows what the first left in the buffers.
    jobs = [make((32 * strips, length)) for strips in (2, 1)]
    width = -(-length // 32)
    ones = trial.session.tensor(np.full((32, 32), scaler), "bfloat16", "tile")
    inputs = [trial.session.tensor(x, "bfloat16", "tile") for x, _ in jobs]
    outputs = [trial.session.tensor(np.full(x.shape, POISON), "bfloat16", "tile") for x, _ in jobs]
    pages = {0: width, 1: 1, 16: width, 24: 1, 25: width, 26: 1}
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
        compile_args=dict.fromkeys(["reader", "writer"], ones.accessor_args()),
    ) as run:
        for x, output in zip(inputs, outputs, strict=True):
            args = [x.address, ones.address, output.address, width, length]
            trial.command(run, 1, args, f"rows of {length} values", group=(0, x.shape[0] // 32))
    for (_, expected), output in zip(jobs, outputs, strict=True):
        got = output.read()
        close = np.isclose(got, expected, **tolerance)
        trial.expect_tiles(output, np.where(close, got, expected), f"the rows of {length}")


def check_centre(trial: Trial) -> None:
    def make(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        # A long sum is rounded often, so it is kept small.
        most = 8 if shape[1] <= 128 else 3
        x = trial.rng.integers(-4, 5, shape) + trial.rng.integers(-most, most + 1, (shape[0], 1))
        return x, x - x.mean(axis=1, keepdims=True)

    for width in (1, *trial.rng.integers([2, 9], [5, 12]).tolist()):
        check_strips(trial, make, 1 / (32 * width), 32 * width, rtol=0, atol=0.2)


def check_ragged(trial: Trial) -> None:
    def make(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        # Some rows are far below zero, so that neither zeros nor -100 will do as a mask.
        scores = trial.rng.integers(-4, 5, shape) / 2 + trial.rng.integers(-120, 9, (shape[0], 1))
        e = np.exp(scores - scores.max(axis=1, keepdims=True))
        padding = ((0, 0), (0, -shape[1] % 32))
        expected = np.pad(e / e.sum(axis=1, keepdims=True), padding)
        return np.pad(scores, padding, constant_values=POISON), expected

    # The padding starts in the left faces and in the right, of the first tile and of a later one.
    for length in (*trial.rng.integers([1, 17, 33, 81], [16, 32, 49, 96]).tolist(), 64, 65):
        check_strips(trial, make, 1, length, rtol=0.04, atol=1e-6)


def check_gate(trial: Trial) -> None:
    cores = int(trial.rng.choice([5, 7]))
    across = int(trial.rng.choice([6, 9, 12]))  # at least two tiles are left over
    shape = (64, 32 * across)
    keys = trial.rng.integers(-3, 4, shape) / 2
    numbers = trial.rng.integers(-99, 100, shape)
    gates = trial.session.tensor(keys, "bfloat16", "tile", name="gates")
    values = trial.session.tensor(numbers, "bfloat16", "tile", name="values")
    target = trial.session.tensor(np.full(shape, POISON), "bfloat16", "tile", name="target")
    did = trial.call_host(
        "gate",
        *(trial.session, gates, values, target, cores),
        doing=f"{target.pages} tiles on {cores} cores",
        sealed=[gates, values, target],
    )
    if [type(run) for run in did.runs] != [km.Launch]:
        raise WrongResult("The answer must call `session.launch` once, and load nothing.")
    trial.expect_tiles(target, np.where(keys > 0, numbers, 0), "target")
    writes = did.runs[0].trace().select("write")
    shares = [
        int(writes["count"][writes["core"] == core].sum()) // target.page_bytes
        for core in np.unique(writes["core"])
    ]
    if len(shares) != cores or max(shares) - min(shares) > 1 or sum(shares) != target.pages:
        raise WrongResult(
            f"The numbers are right, but the cores wrote {shares} tiles. All {cores} must share "
            f"the {target.pages} as evenly as they can."
        )


EXERCISES = [
    Exercise(
        id="42.1",
        title="Centre the rows",
        file_name="compute.cpp",
        starter=HERE / "centre/starter.cpp",
        solution=HERE / "centre/solution.cpp",
        given=given("reader.cpp"),
        check=check_centre,
        hints=[
            "These are softmax's first two sweeps, with a sum for the maximum and no `exp`.",
            "Write the tile reduce out as in `find_maxima`, with its `reduce_uninit`. "
            "Then wait for `kMax` before you read it, and pop it at the end.",
        ],
        wrong_answers=[
            WrongAnswer("the wrong axis", {"bcast_cols": "bcast_rows"}, "are wrong"),
            WrongAnswer(
                "four tiles at most",
                {"reduce_tile<": "if (i < 4) reduce_tile<"},
                says="are wrong",
            ),
        ],
    ),
    Exercise(
        id="42.2",
        title="Rows of any length",
        file_name="reader.cpp",
        starter=HERE / "ragged/starter.cpp",
        solution=HERE / "ragged/solution.cpp",
        given=given("compute.cpp"),
        check=check_ragged,
        hints=[
            "The exponential of `kVeryNegative` is 0. Store it in every column of the padding.",
            "Column `c` is in tile `c / 32`. A face has 256 values, and each of its rows 16.",
        ],
        wrong_answers=[
            WrongAnswer("zeros for a mask", {"0xC700": "0"}, says="are wrong"),
            WrongAnswer(
                "no faces",
                {"face * 256 + row % 16 * 16 + column % 16": "row * 32 + column % 32"},
                says="are wrong",
            ),
            WrongAnswer("-100 for a mask", {"0xC700": "0xC2C8"}, says="are wrong"),
            WrongAnswer(
                "a wrong tile for column 65",
                {"column / 32 * 1024": "column / 33 * 1024"},
                says="are wrong",
            ),
        ],
    ),
    Exercise(
        id="42.3",
        title="A plain program of your own",
        file_name="host.py",
        starter=HERE / "gate/starter",
        solution=HERE / "gate/solution",
        check=check_gate,
        hints=[
            "Start with a program that only copies `values` to `target` through compute. Then add "
            "the second input, and the arithmetic last.",
            "`target.pages` is the number of tiles. Core `c` can start at `c * pages // cores`, "
            "and end where the next core starts.",
            "In the SFPI function, start with a `vFloat` of zeros. Under `v_if(gate > 0.0f)`, set "
            "it to `dst_reg[32]`. Then store it in `dst_reg[0]`.",
        ],
        wrong_answers=[
            WrongAnswer("a gate of zero is open", {"gate > 0.0f": "gate >= 0.0f"}, "are wrong"),
            WrongAnswer(
                "one core", {"    def arguments": "    cores = 1\n\n    def arguments"}, "evenly"
            ),
        ],
    ),
]
