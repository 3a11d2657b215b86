"""The exercises of lesson 13."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def on_every_core(trial: Trial, *arrays: np.ndarray) -> list[km.Tensor]:
    return [trial.session.tensor(array, "uint32", shard_grid=(12, 10)) for array in arrays]


def check_bias(trial: Trial) -> None:
    a, b = trial.rng.integers(1, 100, (2, 120, 32))
    groups = [(0, 4), trial.rng.integers([4, 5], [100, 20]).tolist(), (119, 1), (0, 2), (2, 3)]
    biases = trial.rng.integers(100, 1000, len(groups)).tolist()
    inputs = on_every_core(trial, a, b)
    results = on_every_core(trial, *np.full((len(groups), 120, 4), 7))
    jobs = list(zip(map(tuple, groups), biases, results, strict=True))
    with trial.running() as run:
        for group, bias, subtotals in jobs:
            args = [*(tensor.address for tensor in inputs), subtotals.address, bias]
            trial.command(run, 1, args, f"a bias of {bias} on the group {group}", group)
    for (first, count), bias, subtotals in jobs:
        added = (subtotals.read()[:, 0] - (a * b).sum(axis=1))[first : first + count]
        if added.tolist() != [bias] + [0] * (count - 1):
            raise WrongResult(
                f"The check asked for a bias of {bias} on the group {first, count}.\n\n"
                f"Beyond their dot products, the members added {added.tolist()}. That is the bias "
                f"{added.sum() / bias:.3g} times; it should be added once, by the leader."
            )


def check_largest(trial: Trial) -> None:
    # Close together, so that every bit counts, and too large to share a word with their place.
    large = trial.rng.permutation(120 * 32).reshape(120, 32) + trial.rng.integers(2**29, 2**30)
    small = trial.rng.choice(2**28, (120, 32), replace=False)
    # The ends of a group and of a core's numbers are where a loop goes wrong.
    large[119, 31], large[3, 0], large[1, 1] = large.max() + np.array([3, 2, 1])
    arrays = large, small, np.zeros((120, 4)), np.zeros((120, 480))
    *stored, findings, inbox = on_every_core(trial, *arrays)
    groups = [(0, 120), (0, 3), (3, 5), (50, 1), (1, 2)]
    groups += map(tuple, trial.rng.integers([5, 2], [90, 30], (3, 2)).tolist())
    with trial.running(compile_args={"writer": findings.accessor_args()}) as run:
        for numbers, tensor in zip(arrays, stored, strict=False):
            args = [tensor.address, findings.address, inbox.address]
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
    # The leader may fetch the number whose place a member found, but not most of the 128 bytes.
    reads = run.trace().select("read")
    is_numbers = np.isin(reads["peer_address"], [one.address + np.arange(128) for one in stored])
    if reads["count"][is_numbers].sum() > 64 * len(stored) * sum(count for _, count in groups):
        raise WrongResult(
            "The places are right, but the leader fetches the members' numbers. "
            "Have each member search its own, and fetch only what it found."
        )


def check_overtaken(trial: Trial) -> None:
    values = trial.rng.integers(1, 1000, (3, 120, 32))
    first, count = trial.rng.integers([0, 40], [20, 100]).tolist()
    tensors = on_every_core(trial, *values, np.zeros((120, 4)), np.zeros((120, 480)))
    *vectors, subtotals, inbox = tensors
    doing = f"the sums of three vectors, on the group {first, count}"
    with trial.running(compile_args={"writer": subtotals.accessor_args()}) as run:
        given = run, (first, count), vectors, subtotals, inbox
        got = trial.call_host("totals", *given, doing=doing, sealed=vectors).result
    expected = values[:, first : first + count].sum(axis=(1, 2)).tolist()
    if not np.array_equal(got, expected):
        raise WrongResult(
            f"The check asked for {doing}.\n\n"
            f"`totals` returned {got!r}, and should return {expected}."
        )


EXERCISES = [
    Exercise(
        id="13.1",
        title="Once, not once each",
        file_name="writer.cpp",
        starter=HERE / "bias/starter.cpp",
        solution=HERE / "bias/solution.cpp",
        check=check_bias,
        bug_hunt=True,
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
            WrongAnswer(
                "adds it the first time only",
                {
                    "group.rank == 0 ?": "group.rank == 0 && !done++ ?",
                    "km::Writer writer;": "km::Writer writer; int done = 0;",
                },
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
        given=[HERE / "largest/handlers.h", HERE / "gather.h"],
        check=check_largest,
        hints=[
            "The leader needs two things from each member: its largest number, to compare, and "
            "that number's place. There is room for both.",
            "Gather as the lesson does. Rank `r`'s two words are then `inbox[4 * r]` and `inbox[4"
            " * r + 1]`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "counts from core 0", {"32 * group.rank": "32 * writer.me()"}, says="should be"
            ),
            WrongAnswer(
                "keeps 20 bits of the number",
                {"[0] = numbers[best]": "[0] = numbers[best] << 12"},
                says="should be",
            ),
            WrongAnswer(
                "the leader searches them all",
                {
                    "writer.result(inbox[4 * winner + 1]);": """uint32_t most = 0;
            const auto findings = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
            for (uint32_t rank = 0; rank < group.size; ++rank) {
                const uint64_t from = findings.get_noc_addr(group.base + rank) - command.a1;
                noc_async_read(from + command.a0, command.a2, 128);
                noc_async_read_barrier();
                for (uint32_t i = 0; i < 32; ++i) {
                    if (inbox[i] > most) most = inbox[i], winner = 32 * rank + i;
                }
            }
            writer.result(winner);"""
                },
                says="search its own",
            ),
            WrongAnswer("skips the second number", {"i = 1": "i = 2"}, says="should be"),
        ],
    ),
    Exercise(
        id="13.3",
        title="The other race",
        file_name="host.py",
        starter=HERE / "overtaken/starter.py",
        solution=HERE / "overtaken/solution.py",
        given=[HERE / "overtaken/handlers.h", HERE / "gather.h", HERE / "overtaken/writer.cpp"],
        check=check_overtaken,
        bug_hunt=True,
        hints=[
            "Read which two commands the report names. They do not belong to the same vector.",
            "While the leader gathers, the other members have nothing to do, and take their "
            "next command. What does that one overwrite, and what would hold it back?",
        ],
        wrong_answers=[
            WrongAnswer(
                "moves `exclusive` to the other command",
                {"result=True, exclusive=True": "result=True"},
                says="[race]",
            ),
        ],
    ),
]
