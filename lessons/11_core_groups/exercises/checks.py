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


def check_bands(trial: Trial) -> None:
    a, b, c, width = trial.rng.integers([5, 30, 70, 8], [25, 60, 100, 24]).tolist()
    # Bands that touch, and each edge with no gap or a gap of one row.
    for bands, gaps in [([(0, a), (a + 1, b), (c, 118)], 2), ([(1, a), (b, b), (b + 2, 119)], 3)]:
        rows = trial.rng.integers(0, 256, (120, width))
        picture = trial.session.tensor(rows, "uint32", shard_grid=(12, 10), name="picture")
        given = trial.session, picture, width, bands
        did = trial.call_host("blinds", *given, doing=f"the bands {bands}", sealed=[picture])
        expected = 255 - rows
        for top, bottom in bands:
            size = bottom - top + 1
            expected[top : bottom + 1] = (
                rows[top : bottom + 1] * np.arange(size, 0, -1)[:, None] // size
            )
        if wrong := np.flatnonzero((picture.read() != expected).any(axis=1)).tolist():
            raise WrongResult(f"{len(wrong)} of the rows are wrong. The first is row {wrong[0]}.")
        sent = sum(len(run.trace().select("issue")) for run in did.runs)
        if sent > len(bands) + gaps:
            raise WrongResult(
                f"The picture is right, but it took {sent} commands. {len(bands) + gaps} will do."
            )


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
            WrongAnswer("fades 64 pixels", {"x < width": "x < 64"}, says="should be"),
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
    Exercise(
        id="11.3",
        title="Bands and gaps",
        file_name="host.py",
        starter=HERE / "bands/starter.py",
        solution=HERE / "bands/solution.py",
        given=[HERE / "bands/handlers.h", HERE / "bands/writer.cpp"],
        check=check_bands,
        hints=[
            "A band from `top` to `bottom` is the group `(top, bottom - top + 1)`.",
            "Keep the first row that you have not yet dealt with. The gap before a band runs "
            "from there to its top, and one more gap may follow the last band. A group of 0 "
            "cores is refused, so skip an empty gap.",
        ],
        wrong_answers=[
            WrongAnswer(
                "sends first and last",
                {"(top, bottom - top + 1)": "(top, bottom)"},
                says="the last core is 119",
            ),
            WrongAnswer("leaves the last gap", {"next_row < 120": "False"}, says="rows are wrong"),
        ],
    ),
]
