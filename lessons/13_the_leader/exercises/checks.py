"""The exercises of lesson 13."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def on_every_core(trial: Trial, *arrays: np.ndarray) -> list[km.Tensor]:
    return [trial.session.tensor(array, "uint32", shard_grid=(12, 10)) for array in arrays]


def check_bias(trial: Trial) -> None:
    a, b = trial.rng.integers(0, 100, (2, 120, 32))
    tensors = on_every_core(trial, a, b, np.zeros((120, 4)))
    bias = int(trial.rng.integers(100, 1000))
    groups = [(0, 4), (int(trial.rng.integers(4, 100)), 7), (119, 1)]
    with trial.running() as run:
        for group in groups:
            args = [*(tensor.address for tensor in tensors), bias]
            trial.command(run, 1, args, f"a bias of {bias} on the group {group}", group)
    extra = tensors[2].read()[:, 0] - (a * b).sum(axis=1)
    for first, count in groups:
        added = extra[first : first + count]
        if added.tolist() != [bias] + [0] * (count - 1):
            raise WrongResult(
                f"The check asked for a bias of {bias} on the group {first, count}.\n\n"
                f"Beyond their dot products, the members added {added.tolist()}. That is the bias "
                f"{added.sum() / bias:.3g} times; it should be added once, by the leader."
            )


def check_largest(trial: Trial) -> None:
    numbers = trial.rng.choice(1_000_000, (120, 32), replace=False)
    # The two ends of a group are where a loop goes wrong.
    numbers[119, 31], numbers[3, 0] = 1_000_001, 1_000_000
    tensors = on_every_core(trial, numbers, np.zeros((120, 4)), np.zeros((120, 480)))
    args = [tensor.address for tensor in tensors]
    groups = [(0, 3), (int(trial.rng.integers(5, 90)), 20), (3, 5), (50, 1), (0, 120)]
    with trial.running(compile_args={"writer": tensors[1].accessor_args()}) as run:
        for first, count in groups:
            doing = f"the place of the largest number in the group {first, count}"
            trial.command(run, "search", args, doing, (first, count))
            got = trial.command(run, "collect", args, doing, (first, count))
            place = int(numbers[first : first + count].argmax())
            if got != place:
                raise WrongResult(
                    f"The result was {got}, and should be {place}: "
                    f"number {place % 32} of rank {place // 32}."
                )


EXERCISES = [
    Exercise(
        id="13.1",
        title="Once, not once each",
        file_name="writer.cpp",
        starter=HERE / "bias/starter.cpp",
        solution=HERE / "bias/solution.cpp",
        check=check_bias,
        hints=[
            "The leader is the member whose rank is 0. That is core 0 only if the group starts "
            "there.",
        ],
        wrong_answers=[
            WrongAnswer(
                "takes core 0 for the leader",
                {"group.rank == 0": "writer.me() == 0"},
                says="the bias 0 times",
            ),
        ],
    ),
    Exercise(
        id="13.2",
        title="Where is the largest?",
        file_name="writer.cpp",
        starter=HERE / "largest/starter.cpp",
        solution=HERE / "largest/solution.cpp",
        given=[HERE / "largest/handlers.h"],
        check=check_largest,
        hints=[
            "The leader needs two things from each member: its largest number, to compare, and "
            "that number's place. There is room for both.",
            "Fetch as the lesson does. Rank `r`'s two words are then `inbox[4 * r]` and `inbox[4"
            " * r + 1]`.",
        ],
        wrong_answers=[
            WrongAnswer("fetches by rank", {"group.base + rank": "rank"}, says="should be"),
            WrongAnswer("no barrier", {"noc_async_read_barrier();": ""}, says="barrier"),
        ],
    ),
]
