"""The exercises of lesson 17."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "handlers.h", HERE / "reader.cpp"]


def running(trial: Trial, tensor: km.Tensor):
    return trial.running(
        buffers=[km.Buffer(0, "uint32", tensor.page_bytes, 1)],
        compile_args=dict.fromkeys(["reader", "writer"], tensor.accessor_args()),
    )


def check_flip(trial: Trial) -> None:
    for down, across in [(2, 3), (int(trial.rng.integers(3, 6)), 2)]:
        values = trial.rng.integers(1, 1000, (32 * down, 32 * across))
        source, canvas = (trial.session.tensor(v, "uint32", "tile") for v in (values, 0 * values))
        with running(trial, canvas) as run:
            args = [canvas.address, down, across, 0, source.address]
            trial.command(run, "draw", args, f"{down} x {across} tiles", (0, down * across))
        trial.expect_tiles(canvas, np.vstack(np.vsplit(values, down)[::-1]), "the canvas")


def check_stamp(trial: Trial) -> None:
    stamps = trial.rng.integers(1, 1000, (2, 32, 32))
    expected = np.zeros((16, 32, 32), int)
    source, canvas = (
        trial.session.tensor(np.hstack(v), "uint32", "tile") for v in (stamps, expected)
    )
    orders = [(int(trial.rng.integers(0, 3)), 3, 5), (int(trial.rng.integers(3, 9)), 2, 3)]
    with running(trial, canvas) as run:
        for stamp, (first, step, copies) in enumerate(orders):
            args = [canvas.address, first, step, copies, source.address, stamp]
            trial.command(run, "draw", args, f"{copies} copies, {step} apart, from page {first}")
            expected[first : first + step * copies : step] = stamps[stamp]
    trial.expect_tiles(canvas, np.hstack(expected), "the canvas")

    trace = run.trace()
    kinds = [trace.kinds[code] for code in trace.select("write", "barrier", cpu="writer")["kind"]]
    if kinds[kinds.index("write") :][:5] != ["write"] * 5:
        raise WrongResult("The canvas is right, but the writer waits between its copies.")


EXERCISES = [
    Exercise(
        id="17.1",
        title="Upside down",
        file_name="writer.cpp",
        starter=HERE / "flip/starter.cpp",
        solution=HERE / "flip/solution.cpp",
        given=GIVEN,
        check=check_flip,
        hints=[
            "The tile comes from row `rank / across` and column `rank % across`.",
            "Row 0 goes to row `down - 1`. A page is its row times `across`, plus its column.",
        ],
        wrong_answers=[
            WrongAnswer(
                "turns the columns too",
                {"+ rank % across": "+ across - 1 - rank % across"},
                "are wrong",
            ),
            WrongAnswer("one row too far", {"down - 1 -": "down -"}, says="past-tensor"),
        ],
    ),
    Exercise(
        id="17.2",
        title="A rubber stamp",
        file_name="writer.cpp",
        starter=HERE / "stamp/starter.cpp",
        solution=HERE / "stamp/solution.cpp",
        given=GIVEN,
        check=check_stamp,
        hints=[
            "Sending a page does not use it up. It is yours from the wait to the pop.",
            "Of the four steps, only the second belongs in the loop. One barrier covers them all.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a barrier for each",
                {"ptr(kTiles));": "ptr(kTiles)); noc_async_write_barrier();"},
                "waits between",
            ),
            WrongAnswer("the other barrier", {"write_barrier": "read_barrier"}, says="writer.cpp:"),
        ],
    ),
]
