"""The exercises of lesson 25."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent


def running(trial: Trial, frames: km.Tensor, slots: int):
    return trial.running(
        buffers=[
            km.Buffer(i, "float32", 4096, pages) for i, pages in {0: 2, 1: slots, 16: 1}.items()
        ],
        compile_args=dict.fromkeys(["reader", "writer"], frames.accessor_args()),
        compute={"fp32_dest_acc_en": True},
        defines={"SLOTS": slots},
    )


def check_trails(trial: Trial) -> None:
    values = trial.rng.integers(-1000, 200, (14, 32, 32))
    frames = trial.session.tensor(values, "float32", "tile")
    results = {size: trial.session.tensor(0 * values[0], "float32", "tile") for size in (4, 7)}
    with running(trial, frames, slots=3) as run:
        for form, (size, result) in enumerate(results.items()):
            doing = f"the {('owner', 'tree')[form]} form on {size} cores"
            trial.command(run, 1, [frames.address, result.address, 2, form], doing, (5, size))
    for size, result in results.items():
        trial.expect_tiles(result, values[: 2 * size].max(axis=0), "the picture")


def check_ring(trial: Trial) -> None:
    values = trial.rng.integers(1, 1000, (7, 32, 32))
    frames = trial.session.tensor(values, "float32", "tile")
    results = {n: trial.session.tensor(np.zeros((32 * n, 32)), "float32", "tile") for n in (3, 7)}
    first = int(trial.rng.integers(1, 30))
    with running(trial, frames, slots=1) as run:
        for size, result in results.items():
            doing = f"a ring of {size} cores from core {first}"
            trial.command(run, 1, [frames.address, result.address], doing, (first, size))
    for size, result in results.items():
        trial.expect_tiles(result, np.vstack(np.roll(values[:size], 1, axis=0)), "the result")


EXERCISES = [
    Exercise(
        id="25.1",
        title="Star trails",
        file_name="compute.cpp",
        starter=HERE / "trails/starter.cpp",
        solution=HERE / "trails/solution.cpp",
        given=[HERE / "stack.h", HERE / "trails/reader.cpp", HERE / "trails/writer.cpp"],
        check=check_trails,
        hints=[
            "The reduce only moves tiles. What is done with them is all in `include`.",
            "A sum starts from 0, which changes no sum. What start changes no maximum?",
        ],
        wrong_answers=[WrongAnswer("starts from zero", {"-1000.0f": "0.0f"}, "are wrong")],
    ),
    Exercise(
        id="25.2",
        title="Pass it round",
        file_name="writer.cpp",
        starter=HERE / "ring/starter.cpp",
        solution=HERE / "ring/solution.cpp",
        given=[HERE / "stack.h", HERE / "ring/reader.cpp"],
        check=check_ring,
        hints=[
            "Emit first. If every core waited to receive before it sent, none would ever send.",
            "`emit` wants a core: `group.base` plus the next rank. It pops `kFrames` itself.",
        ],
        wrong_answers=[WrongAnswer("a rank for a core", {"group.base + ": ""}, "silent-port")],
    ),
]
