"""The exercises of lesson 18."""

from pathlib import Path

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
]
