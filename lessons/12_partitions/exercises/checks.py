"""The exercises of lesson 12."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
UNTOUCHED = 1_000_000
OVERHEAD_CYCLES = 1000  # for working out a share


class Job(NamedTuple):
    what: str
    group: tuple[int, int]
    args: list[int]
    items: int
    expected: int

    def __str__(self) -> str:
        return f"{self.what}, on the group {self.group}"


def counts_of(trial: Trial, jobs: list[Job]) -> tuple[list[np.ndarray], km.Trace]:
    """Run a command for each job. Its members' counts must add up to the expected one."""
    # Where a core may have nothing to count, it need not store a 0.
    before = [np.full((120, 4), 0 if job.items < job.group[1] ** 2 else UNTOUCHED) for job in jobs]
    tensors = [trial.session.tensor(one, "uint32", shard_grid=(12, 10)) for one in before]
    with trial.running() as run:
        for job, tensor in zip(jobs, tensors, strict=True):
            trial.command(run, 1, [tensor.address, *job.args], str(job), job.group)
    counts = []
    for job, tensor in zip(jobs, tensors, strict=True):
        counts.append(each := tensor.read()[job.group[0] : sum(job.group), 0].astype(int))
        if each.sum() != job.expected:
            clue = f" Each was {UNTOUCHED} before the command." if each.max() >= UNTOUCHED else ""
            raise WrongResult(
                f"The check asked for {job}.\n\nThe cores' counts are {each.tolist()}. "
                f"They add up to {each.sum()}, and should add up to {job.expected}.{clue}"
            )
    return counts, run.trace()


def cycles_by_core(trace: km.Trace, handle: int) -> dict[int, int]:
    return {core: at["written"] - at["taken"] for core, at in trace.command(handle).items()}


def check_bright(trial: Trial) -> None:
    first, size, each, threshold = trial.rng.integers([1, 5, 100, 30], [100, 10, 140, 120]).tolist()
    pixels = trial.rng.integers(0, 256, size * each + size - 1)
    pixels[[0, 1, 2, -3, -2, -1]] = 255  # so that a pixel lost at either end is missed
    pixels[3:5] = threshold, threshold + 1
    # A picture, and one that is bright where it is not, make up one that is bright all over.
    # The bright pixels of the first two do not divide among the cores.
    if np.sum(pixels[: size * each] > threshold) % size == 0:
        pixels[0] = 0
    pictures = [pixels, np.where(pixels > threshold, 0, 255), np.full_like(pixels, 255)]
    copies = [
        trial.session.tensor(np.tile(one, (120, 1)), "uint32", shard_grid=(12, 10))
        for one in pictures
    ]

    def job(picture: int, items: int, group: tuple[int, int]) -> Job:
        what = f"the pixels above {threshold} among {items}"
        expected = int(np.sum(pictures[picture][:items] > threshold))
        return Job(what, group, [copies[picture].address, items, threshold], items, expected)

    jobs = [job(0, len(pixels), (first, size)), job(0, 3, (9, 5)), job(2, each, (119, 1))]
    jobs += [job(2, len(pixels), (0, 4)), job(2, len(pixels) - each, (0, 120))]
    jobs += [job(picture, size * each, (first, size)) for picture in range(3)]
    (*_, bright, dark, shares), _ = counts_of(trial, jobs)
    if shares.max() > 2 * each:
        raise WrongResult(
            f"The check asked for {jobs[-1]}, all of them bright.\n\nThe total is right, but the "
            f"cores' counts are {shares.tolist()}. Each core should count a share of its own."
        )
    if (bright + dark != shares).any():
        raise WrongResult(
            "The totals are right, but a core's count is not that of a share of the pixels: "
            "it depends on the pixels that other cores count."
        )


def check_triangle(trial: Trial) -> None:
    def job(rows: int, group: tuple[int, int]) -> Job:
        y, x = np.tril_indices(rows, -1)
        expected = int(np.sum((x * x + y * y) % 7 == 0))
        return Job(f"a triangle of {rows} rows", group, [rows], rows, expected)

    first, size, weeks, many = trial.rng.integers([1, 4, 25, 7], [100, 7, 35, 20]).tolist()
    # Only every seventh row has points. It is the last row, and then the one after the last.
    jobs = [job(7 * weeks + 1, (first, size)), job(7 * weeks + 1, (first, 1))]
    jobs += [job(7 * many, (first - 1, many)), job(8, (0, 12)), job(many + 40, (117, 3))]
    _, trace = counts_of(trial, jobs)
    shared, [alone] = cycles_by_core(trace, 1), cycles_by_core(trace, 2).values()
    core = max(shared, key=shared.get)
    slowest, average = shared[core], np.mean(list(shared.values()))
    if slowest > 1.25 * average:
        raise WrongResult(
            f"The count is right, but core {core} works {slowest / average - 1:.0%} longer than "
            "the average of its group. The limit is 25%."
        )
    if slowest > 1.6 * alone / size + OVERHEAD_CYCLES:
        raise WrongResult(
            f"The count is right, but {size} cores take {slowest / alone:.0%} of the time that "
            "one takes alone. Each should work on its own rows only."
        )


def check_peaks(trial: Trial) -> None:
    samples, budget = int(trial.rng.integers(2890, 2990)), 8
    values = trial.rng.integers(0, 8, samples)
    # A peak stands next to each end, or else the ends themselves are high.
    values[:3] = values[:-4:-1] = (3, 9, 1) if samples % 4 == 1 else (9, 3, 1)
    expected = np.sum((values[1:-1] > values[:-2]) & (values[1:-1] > values[2:]))
    signal = trial.session.tensor(
        np.tile(values, (120, 1)), "uint32", shard_grid=(12, 10), name="signal"
    )
    doing = f"the peaks among {samples} samples"
    did = trial.call_host(
        "count_peaks", trial.session, signal, samples, doing=doing, sealed=[signal]
    )
    if not np.array_equal(did.result, expected):
        raise WrongResult(f"`count_peaks` returned {did.result}, and should return {expected}.")
    if (took := did.microseconds) > budget:
        raise WrongResult(
            f"The count is right, but it took {took:.1f} modelled µs, and the budget is {budget}."
        )


EXERCISES = [
    Exercise(
        id="12.1",
        title="Everybody counts everything",
        file_name="writer.cpp",
        starter=HERE / "bright/starter.cpp",
        solution=HERE / "bright/solution.cpp",
        check=check_bright,
        bug_hunt=True,
        hints=[
            "You need the group first, and then the partition: see the general form.",
            "`share.len` is a length, not the place where the share ends.",
        ],
        wrong_answers=[
            WrongAnswer(
                "takes the length for the end",
                {"i < share.start + share.len": "i < share.len"},
                says="add up to",
            ),
            WrongAnswer(
                "uses the core's number",
                {"items, group.rank": "items, writer.me()"},
                says="The check asked for",
            ),
            WrongAnswer(
                "only the leader stores",
                {
                    "items, group.rank, group.size": "items, 0, 1",
                    "= count;": "= group.rank ? 0 : count;",
                },
                says="a share of its own",
            ),
            WrongAnswer(
                "shares out the total",
                {
                    "items, group.rank, group.size": "items, 0, 1",
                    "= count;": "= km::partition(count, group.rank, group.size).len;",
                },
                says="not that of a share",
            ),
            WrongAnswer("counts the threshold", {"> threshold": ">= threshold"}, says="add up to"),
        ],
    ),
    Exercise(
        id="12.2",
        title="Equal shares, unequal work",
        file_name="writer.cpp",
        starter=HERE / "triangle/starter.cpp",
        solution=HERE / "triangle/solution.cpp",
        check=check_triangle,
        hints=[
            "A share need not be consecutive. How would you deal cards, so that everybody gets "
            "some from the top of the pack and some from the bottom?",
            "Start at row `group.rank`, and go up in steps of `group.size`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "consecutive shares",
                {
                    "y = group.rank; y < rows; y += group.size": (
                        "y = rows * group.rank / group.size; y < rows * (group.rank +"
                        " 1) / group.size; ++y"
                    )
                },
                says="longer than the average",
            ),
            WrongAnswer(
                "only the leader stores",
                {
                    "y = group.rank": "y = 0",
                    "y += group.size": "++y",
                    "= count;": "= count; if (group.rank) answer[0] = 0;",
                },
                says="its own rows only",
            ),
            WrongAnswer("one row too many", {"y < rows": "y <= rows"}, says="add up to"),
        ],
    ),
    Exercise(
        id="12.3",
        title="Count the peaks",
        file_name="host.py",
        starter=HERE / "peaks/starter",
        solution=HERE / "peaks/solution",
        check=check_peaks,
        hints=[
            "The histogram has the same plan: a tensor with a row for each core's count, one "
            "command with the addresses and the number of items, and a sum in Python. Use all "
            "120 cores.",
            "Every core has the whole signal, so it may look at a neighbour that lies in "
            "another core's share. Only the very first sample and the very last must be "
            "skipped.",
        ],
        wrong_answers=[
            WrongAnswer(
                "skips the first of each share",
                {"i = start + 1": "i = start + 2"},
                says="should return",
            ),
            WrongAnswer(
                "uses four cores", {"submit(1, ": "submit(1, group=(0, 4), "}, says="the budget is"
            ),
        ],
    ),
]
