"""The exercises of lesson 25."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.analysis import FIRST_BANK
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def running(trial: Trial, frames: km.Tensor, slots: int):
    return trial.running(
        buffers=[
            km.Buffer(index, frames.dtype, frames.page_bytes, pages)
            for index, pages in {0: 2, 1: slots, 16: 1}.items()
        ],
        compile_args=dict.fromkeys(["reader", "writer"], frames.accessor_args()),
        compute={"fp32_dest_acc_en": True},
        defines={"SLOTS": slots},
    )


def check_trails(trial: Trial) -> None:
    # Forms, sizes, and the exposures of each core.
    drawn = trial.rng.integers([[2, 1], [5, 2]], [[5, 3], [9, 4]]).tolist()
    jobs = [(0, *drawn[0]), (1, *drawn[1]), (1, 2, 1), (0, 1, 3)]
    values = trial.rng.integers(-1000, 1000, (27, 32, 32))
    values[:, 0] = trial.rng.integers(-1000, -990, (27, 32))  # dark in every exposure
    values[:, 1, 0] = -1000
    frames = trial.session.tensor(values, "float32", "tile")
    results = [trial.session.tensor(0 * values[0], "float32", "tile") for _ in jobs]
    first = int(trial.rng.integers(1, 100))
    with running(trial, frames, slots=3) as run:
        for (form, size, each), result in zip(jobs, results, strict=True):
            doing = (
                f"the {('owner', 'tree')[form]} form on {size} cores, with {each} exposures each"
            )
            trial.command(
                run, 1, [frames.address, result.address, each, form], doing, (first, size)
            )
    for (_, size, each), result in zip(jobs, results, strict=True):
        trial.expect_tiles(result, values[: each * size].max(axis=0), "the picture")


def check_ring(trial: Trial) -> None:
    sizes = [3, 2, *trial.rng.integers([5, 13], [8, 16]).tolist()]
    values = trial.rng.integers(1, 1000, (max(sizes), 32, 32))
    frames = trial.session.tensor(values, "float32", "tile")
    results = {n: trial.session.tensor(np.zeros((32 * n, 32)), "float32", "tile") for n in sizes}
    first = int(trial.rng.integers(1, 100))
    with running(trial, frames, slots=1) as run:
        for size, result in results.items():
            doing = f"a ring of {size} cores from core {first}"
            trial.command(run, 1, [frames.address, result.address], doing, (first, size))
    for size, result in results.items():
        trial.expect_tiles(result, np.vstack(np.roll(values[:size], 1, axis=0)), "the result")
    trace = run.trace()
    reads, writes = (trace.select(kind, cpu="writer") for kind in ("read", "write"))
    [own] = (buffer for buffer in trace.buffers if buffer.index == 0)
    offsets = writes["address"][writes["peer"] >= FIRST_BANK].astype(int) - own.address
    sends_own = ((offsets >= 0) & (offsets < own.pages * own.page_bytes)).any()
    if sends_own or (reads["peer"] >= FIRST_BANK).any():
        raise WrongResult(
            "The result is right, but it is not made of the tiles that were received."
        )


def check_moved(trial: Trial) -> None:
    sizes = [4, 2, 2 * int(trial.rng.integers(3, 9))]
    values = trial.rng.integers(0, 100, (max(sizes), 32, 32))
    frames = trial.session.tensor(values, "bfloat16", "tile")
    results = {n: trial.session.tensor(np.zeros((16 * n, 32)), "bfloat16", "tile") for n in sizes}
    first = int(trial.rng.integers(1, 100))
    with running(trial, frames, slots=1) as run:
        for size, result in results.items():
            doing = f"the pairs of {size} cores from core {first}"
            trial.command(run, 1, [frames.address, result.address], doing, (first, size))
    for size, result in results.items():
        trial.expect_tiles(result, np.vstack(values[1:size:2] - values[:size:2]), "the result")
    reads = run.trace().select("read")
    reads = reads[reads["peer"] >= FIRST_BANK]
    fetched = np.bincount(reads["core"], reads["count"], minlength=120) / frames.page_bytes
    for size in sizes:
        fetched[first : first + size] -= 1
    if fetched.max() > 0:
        raise WrongResult(
            f"The result is right, but core {fetched.argmax()} reads more than its own exposure."
        )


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
        wrong_answers=[
            WrongAnswer("starts from zero", {"-1000.0f": "0.0f"}, "are wrong"),
            WrongAnswer("starts not quite low enough", {"-1000.0f": "-999.0f"}, says="are wrong"),
        ],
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
        wrong_answers=[
            WrongAnswer("a rank for a core", {"group.base + ": ""}, "silent-port"),
            WrongAnswer(
                "writes its own tile to the next page",
                {
                    "noc_async_write_page(group.rank, result, get_read_ptr(kArrival.cb));": "",
                    "if (!km::emit(": (
                        "cb_wait_front(kFrames, 1); noc_async_write_page(next - group.base, "
                        "result, get_read_ptr(kFrames)); noc_async_write_barrier(); if "
                        "(!km::emit("
                    ),
                },
                says="that were received",
            ),
        ],
    ),
    Exercise(
        id="25.3",
        title="What moved?",
        file_name="reader.cpp",
        starter=HERE / "moved/starter",
        solution=HERE / "moved/solution",
        given=[HERE / "stack.h"],
        check=check_moved,
        hints=[
            "Let the odd rank send and the even rank subtract. Then ask, for each of the three "
            "kernels, what it does on each of the two.",
            "On the odd rank, the writer emits straight from `kFrames`, and compute does nothing.",
            "On the even rank, compute waits for `kFrames`, and takes `kArrival`. Subtract page 0 "
            "of the one from page 0 of the other, and let go of both.",
        ],
        wrong_answers=[
            WrongAnswer("a rank for a core", {"writer.me() - 1": "group.rank - 1"}, "port"),
            WrongAnswer(
                "the even rank fetches both",
                {
                    "km::arrive(reader, command, kArrival, /* port */ 0, /* senders */ 1);": (
                        "{ cb_reserve_back(1, 1); noc_async_read_page(group.rank + 1, frames, "
                        "get_write_ptr(1)); noc_async_read_barrier(); cb_push_back(1, 1); }"
                    ),
                    "km::emit(writer, command, kArrival, kFrames, 1, partner, port, slot)": (
                        "cb_wait_front(kFrames, 1), cb_pop_front(kFrames, 1), true"
                    ),
                },
                says="more than its own",
            ),
        ],
    ),
]
