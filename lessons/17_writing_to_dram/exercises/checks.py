"""The exercises of lesson 17."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
GIVEN = [HERE / "handlers.h", HERE / "reader.cpp"]


def running(trial: Trial, tensor: km.Tensor):
    return trial.running(
        buffers=[km.Buffer(0, "uint32", tensor.page_bytes, 1)],
        compile_args=dict.fromkeys(["reader", "writer"], tensor.accessor_args()),
    )


def check_flip(trial: Trial) -> None:
    shapes = [(2, 3), (int(trial.rng.integers(3, 7)), 2), (1, 2), (3, 1)]
    shapes.append(trial.rng.integers([3, 4], [6, 8]).tolist())
    pictures = [trial.rng.integers(1, 1000, (32 * down, 32 * across)) for down, across in shapes]
    sources = [trial.session.tensor(picture, "uint32", "tile") for picture in pictures]
    canvases = [trial.session.tensor(0 * picture, "uint32", "tile") for picture in pictures]
    firsts = [0, 0, *trial.rng.integers(1, 80, 3).tolist()]
    asked = []
    with running(trial, canvases[0]) as run:
        for (down, across), first, source, canvas in zip(
            shapes, firsts, sources, canvases, strict=True
        ):
            asked.append(f"{down} x {across} tiles, drawn from core {first} on")
            args = [canvas.address, down, across, 0, source.address]
            trial.command(run, "draw", args, asked[-1], (first, down * across))
    for (down, _), picture, canvas, what in zip(shapes, pictures, canvases, asked, strict=True):
        trial.expect_tiles(
            canvas, np.vstack(np.vsplit(picture, down)[::-1]), f"the canvas ({what})"
        )


def check_stamp(trial: Trial) -> None:
    # First pages, steps and copies.
    lowest = [[0, 1, 17], [0, 3, 3], [3, 2, 2], [0, 1, 1]]
    beyond = [[9, 2, 24], [3, 8, 6], [9, 3, 4], [9, 9, 2]]
    orders = trial.rng.integers(lowest, beyond).tolist()
    stamps = trial.rng.integers(1, 1000, (len(orders), 32, 32))
    expected = np.zeros((40, 32, 32), int)
    source, canvas = (
        trial.session.tensor(np.hstack(v), "uint32", "tile") for v in (stamps, expected)
    )
    with running(trial, canvas) as run:
        for stamp, (first, step, copies) in enumerate(orders):
            args = [canvas.address, first, step, copies, source.address, stamp]
            trial.command(run, "draw", args, f"{copies} copies, {step} apart, from page {first}")
            expected[first : first + step * copies : step] = stamps[stamp]
    trial.expect_tiles(canvas, np.hstack(expected), "the canvas")

    trace = run.trace()
    letters = {"take": "|", "write": "w", "barrier": " "}
    events = trace.select(*letters, cpu="writer")
    commands = "".join(letters[trace.kinds[code]] for code in events["kind"]).split("|")
    if any(len(command.split()) > 1 for command in commands):
        raise WrongResult("The canvas is right, but the writer waits between its copies.")


def check_strip(trial: Trial) -> None:
    tiles = trial.rng.integers(1, 256, (3, 4, 32, 32))
    picture = np.block([list(row) for row in tiles])
    source = trial.session.tensor(picture, "bfloat16", "tile", name="source")
    pages = trial.rng.permutation(12)[: trial.rng.integers(3, 8)].tolist()
    pages.append(pages[0])
    doing = f"a strip of the pages {pages}"
    did = trial.call_host("strip", trial.session, source, pages, doing=doing, sealed=[source])
    if not isinstance(did.result, km.Tensor):
        raise WrongResult("Return the new tensor, as `session.tensor` gave it to you.")
    trial.expect_tiles(did.result, np.hstack(tiles.reshape(12, 32, 32)[pages]), "the strip")


EXERCISES = [
    Exercise(
        id="17.1",
        title="Upside down",
        file_name="writer.cpp",
        starter=HERE / "flip/starter.cpp",
        solution=HERE / "flip/solution.cpp",
        given=GIVEN,
        check=check_flip,
        hints=[
            "The tile comes from row `rank / across` and column `rank % across`.",
            "Row 0 goes to row `down - 1`. A page is its row times `across`, plus its column.",
        ],
        wrong_answers=[
            WrongAnswer(
                "turns the columns too",
                {"+ rank % across": "+ across - 1 - rank % across"},
                "are wrong",
            ),
            WrongAnswer("one row too far", {"down - 1 -": "down -"}, says="past-tensor"),
            WrongAnswer(
                "takes the core's number for its rank",
                {"km::group_of(command, writer.me()).rank": "writer.me()"},
                says="The check asked for",
            ),
        ],
    ),
    Exercise(
        id="17.2",
        title="A rubber stamp",
        file_name="writer.cpp",
        starter=HERE / "stamp/starter.cpp",
        solution=HERE / "stamp/solution.cpp",
        given=GIVEN,
        check=check_stamp,
        hints=[
            "Sending a page does not use it up. It is yours from the wait to the pop.",
            "Of the four steps, only the second belongs in the loop. One barrier covers them all.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a barrier for each",
                {"ptr(kTiles));": "ptr(kTiles)); noc_async_write_barrier();"},
                "waits between",
            ),
            WrongAnswer("the other barrier", {"write_barrier": "read_barrier"}, says="writer.cpp:"),
            WrongAnswer(
                "waits after every eight",
                {"ptr(kTiles));": "ptr(kTiles)); if (i % 8 == 7) noc_async_write_barrier();"},
                says="waits between",
            ),
        ],
    ),
    Exercise(
        id="17.3",
        title="A film strip",
        file_name="host.py",
        starter=HERE / "strip/starter",
        solution=HERE / "strip/solution",
        given=[HERE / "strip" / name for name in ("handlers.h", "reader.cpp", "writer.cpp")],
        check=check_strip,
        hints=[
            "Follow the lesson's `draw`: a tensor for the result, a buffer, a program, a load. "
            "The result has 32 rows, and 32 columns for each page.",
            "Both kernels have an accessor, so `compile_args` needs an entry for each.",
            "Send one command for each page, and wait for it. `enumerate(pages)` gives you the "
            "target's page along with the source's.",
        ],
        wrong_answers=[
            WrongAnswer("the first pages", {"address, page,": "address, place,"}, "are wrong"),
            WrongAnswer("one layout", {'"reader": source.accessor_args(), ': ""}, "reader.cpp"),
        ],
    ),
]
