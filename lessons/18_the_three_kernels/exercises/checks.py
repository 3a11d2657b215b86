"""The exercises of lesson 18."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/compute.cpp"]


def check_transposes(trial: Trial, groups: list[tuple[int, int]]) -> None:
    long, longer = trial.rng.integers([3, 5], [5, 8]).tolist()
    shapes = [(2, long), (3, 2), (longer, long), (1, long), (long, 1)]
    pictures = [trial.rng.integers(1, 256, (32 * down, 32 * across)) for down, across in shapes]
    sources = [trial.session.tensor(picture, "bfloat16", "tile") for picture in pictures]
    targets = [trial.session.tensor(0 * picture.T, "bfloat16", "tile") for picture in pictures]
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", sources[0].page_bytes, 1) for index in (0, 16)],
        compile_args=dict.fromkeys(["reader", "writer"], sources[0].accessor_args()),
    ) as run:
        for source, target, shape, group in zip(sources, targets, shapes, groups, strict=True):
            doing = f"the transpose of {shape[0]} x {shape[1]} tiles, on the group {group}"
            trial.command(run, "transpose", [source.address, target.address, *shape], doing, group)
    for target, picture, (down, across) in zip(targets, pictures, shapes, strict=True):
        trial.expect_tiles(target, picture.T, f"the transpose of {down} x {across} tiles")


def check_shared(trial: Trial) -> None:
    # The second group has more cores than there are tiles.
    first, size = trial.rng.integers([1, 3], [100, 14]).tolist()
    check_transposes(trial, [(5, 4), (2, 8), (first, size), (0, 1), (first, 2)])


def check_two_jobs(trial: Trial) -> None:
    long = int(trial.rng.integers(3, 6))
    jobs = [("transpose", 2, long), ("copy", long, 2), ("copy", 1, 1), ("transpose", long, 2)]
    pictures = [trial.rng.integers(1, 256, (32 * down, 32 * across)) for _, down, across in jobs]
    results = [p if job == "copy" else p.T for p, (job, *_) in zip(pictures, jobs, strict=True)]
    sources = [trial.session.tensor(picture, "bfloat16", "tile") for picture in pictures]
    targets = [trial.session.tensor(np.zeros(r.shape), "bfloat16", "tile") for r in results]
    names = [f"the {job} of {down} x {across} tiles" for job, down, across in jobs]
    layout = sources[0].accessor_args()
    with trial.running(
        buffers=[km.Buffer(index, "bfloat16", sources[0].page_bytes, 1) for index in (0, 1, 16)],
        compile_args={"reader": layout, "writer": layout},
    ) as run:
        for (job, *shape), source, target, name in zip(jobs, sources, targets, names, strict=True):
            trial.command(run, job, [source.address, target.address, *shape], name)
    for target, result, name in zip(targets, results, names, strict=True):
        trial.expect_tiles(target, result, name)


EXERCISES = [
    Exercise(
        id="18.1",
        title="Let the writer choose",
        file_name="writer.cpp",
        starter=HERE / "scatter/starter.cpp",
        solution=HERE / "scatter/solution.cpp",
        given=[*GIVEN, HERE / "scatter/reader.cpp"],
        check=lambda trial: check_transposes(trial, [(0, 1)] * 5),
        hints=[
            "The source's page `i` is in row `i / across` and column `i % across`.",
            "Exchange the two. A row of the target is `down` tiles long.",
        ],
        wrong_answers=[
            WrongAnswer(
                "the reader's formula",
                {"i % across * down + i / across": "i % down * across + i / down"},
                "are wrong",
            ),
            WrongAnswer(
                "knows two heights",
                {"* down + i": "* (down == 2 ? 2 : 3) + i"},
                says="The check asked for",
            ),
        ],
    ),
    Exercise(
        id="18.2",
        title="A pipeline on every core",
        file_name="reader.cpp",
        starter=HERE / "shared/starter.cpp",
        solution=HERE / "shared/solution.cpp",
        given=[*GIVEN, HERE / "shared/writer.cpp"],
        check=check_shared,
        hints=[
            "`km::partition(items, group.rank, group.size)` gives this core's `start` and `len`.",
            "They take the place of `a4` and `a5` in the lesson's reader.",
        ],
        wrong_answers=[
            WrongAnswer("ends at its length", {"share.start + share.len": "share.len"}, "wait"),
            WrongAnswer(
                "in the source's order", {"page % down * across + page / down": "page"}, "are wrong"
            ),
        ],
    ),
    Exercise(
        id="18.3",
        title="Two jobs, three kernels",
        file_name="reader.cpp",
        starter=HERE / "two_jobs/starter",
        solution=HERE / "two_jobs/solution",
        given=[HERE / "two_jobs/handlers.h"],
        check=check_two_jobs,
        hints=[
            "Get the transpose working first. It is the lesson's, for pages 0 to "
            "`down * across - 1`.",
            "A buffer's number can be a variable. Each mover chooses its buffer by "
            "`km::handler(command)`, and the reader chooses its order of pages too.",
            "Compute gets the copy command as well. If it waits for tiles then, none will come.",
        ],
        wrong_answers=[
            WrongAnswer(
                "compute has no guard",
                {"if (km::handler(command) != kHandlerTranspose) return;": ""},
                says="wait",
            ),
            WrongAnswer("copies in the transpose's order", {"copying ? page : ": ""}, "are wrong"),
        ],
    ),
]
