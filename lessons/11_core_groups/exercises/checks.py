"""The exercises of lesson 11."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_filter(trial: Trial, filtered) -> None:
    """`filtered(row, rank, size)` is what a member of a group must make of its row."""
    # First cores, sizes and widths. In the third, some ranks are larger than the width, and in the
    # last, cores have a rank that they did not have before.
    jobs = [(0, 4, 64), trial.rng.integers([4, 5, 30], [100, 12, 64]).tolist()]
    jobs += [trial.rng.integers([4, 17, 2], [80, 33, 12]).tolist(), (119, 1, 20), (1, 3, 1)]
    jobs += [(2, 2, 33)]
    rows = trial.rng.integers(0, 256, (120, 68))  # the last four are in no row
    rows[trial.rng.random(rows.shape) < 0.05] = 0
    # The first picture ends where its rows do, so that a load past the end is seen as well.
    arrays = [rows[:, :64], *[rows] * (len(jobs) - 1)]
    pictures = [trial.session.tensor(array, "uint32", shard_grid=(12, 10)) for array in arrays]
    asked = [f"the group {first, size}, on rows of {width} pixels" for first, size, width in jobs]
    with trial.running() as run:
        for (first, size, width), picture, doing in zip(jobs, pictures, asked, strict=True):
            trial.command(run, 1, [picture.address, width], doing, group=(first, size))
    for (first, size, width), picture, doing in zip(jobs, pictures, asked, strict=True):
        got = picture.read()
        expected = rows[:, : got.shape[1]].copy()
        for rank, core in enumerate(range(first, first + size)):
            expected[core, :width] = filtered(rows[core, :width], rank, size)
        if len(wrong := np.argwhere(got != expected)):
            core, x = wrong[0]
            raise WrongResult(
                f"The check asked for {doing}.\n\nOn core {core}, which has rank {core - first}, "
                f"pixel {x} is {got[core, x]} and should be {expected[core, x]}."
            )


def check_fade_in(trial: Trial) -> None:
    check_filter(trial, lambda row, rank, size: row * (rank + 1) // size)


def check_blur(trial: Trial) -> None:
    def blurred(row: np.ndarray, rank: int, _size: int) -> list[int]:
        windows = (row[max(0, x - rank) : x + rank + 1] for x in range(len(row)))
        return [window.sum() // len(window) for window in windows]

    check_filter(trial, blurred)


EXERCISES = [
    Exercise(
        id="11.1",
        title="Fade in",
        file_name="writer.cpp",
        starter=HERE / "fade_in/starter.cpp",
        solution=HERE / "fade_in/solution.cpp",
        check=check_fade_in,
        hints=[
            "`keep` should run from 1 to `group.size`, while the rank runs from 0 to `group.size"
            " - 1`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "uses the core's number", {"group.rank + 1": "writer.me() + 1"}, says="should be"
            ),
            WrongAnswer("fades 64 pixels", {"x < command.a1": "x < 64"}, says="should be"),
        ],
    ),
    Exercise(
        id="11.2",
        title="A blur that grows",
        file_name="writer.cpp",
        starter=HERE / "blur/starter.cpp",
        solution=HERE / "blur/solution.cpp",
        check=check_blur,
        hints=[
            "Once you have changed `row[x]`, its neighbour can no longer see the old value. Copy"
            " the row to an array first.",
            "Use `int` for places, since `x - rank` can be negative. Count the pixels as you add"
            " them, and divide by that count.",
        ],
        wrong_answers=[
            WrongAnswer(
                "blurs what it has blurred", {"sum += old[i]": "sum += row[i]"}, says="should be"
            ),
            WrongAnswer(
                "darkens the edges", {"sum / count": "sum / (2 * reach + 1)"}, says="should be"
            ),
            WrongAnswer(
                "counts no black pixel", {"++count;": "count += old[i] > 0;"}, says="should be"
            ),
            WrongAnswer(
                "has room for 63",
                {"x < width; ++x) old": "x < width && x < 63; ++x) old"},
                says="The check asked for",
            ),
        ],
    ),
]
