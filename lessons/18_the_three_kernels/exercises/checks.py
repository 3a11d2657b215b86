"""The exercises of lesson 18."""

from pathlib import Path

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer

HERE = Path(__file__).parent
GIVEN = [HERE / "given/handlers.h", HERE / "given/compute.cpp"]


def check_transposes(trial: Trial, groups: list[tuple[int, int]]) -> None:
    shapes = [(2, int(trial.rng.integers(3, 6))), (3, 2)]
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
    for target, picture in zip(targets, pictures, strict=True):
        trial.expect_tiles(target, picture.T, "the transpose")


EXERCISES = [
    Exercise(
        id="18.1",
        title="Let the writer choose",
        file_name="writer.cpp",
        starter=HERE / "scatter/starter.cpp",
        solution=HERE / "scatter/solution.cpp",
        given=[*GIVEN, HERE / "scatter/reader.cpp"],
        check=lambda trial: check_transposes(trial, [(0, 1), (0, 1)]),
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
        ],
    ),
    Exercise(
        id="18.2",
        title="A pipeline on every core",
        file_name="reader.cpp",
        starter=HERE / "shared/starter.cpp",
        solution=HERE / "shared/solution.cpp",
        given=[*GIVEN, HERE / "shared/writer.cpp"],
        check=lambda trial: check_transposes(trial, [(5, 4), (2, 8)]),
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
]
