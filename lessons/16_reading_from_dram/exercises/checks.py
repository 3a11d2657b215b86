"""The exercises of lesson 16."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.analysis import FIRST_BANK
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def random_picture(trial: Trial, height: int, width: int) -> np.ndarray:
    """No two pixels are equal, and none is 0."""
    return trial.rng.choice(1_000_000, (height, width), replace=False) + 1


def page_totals(picture: np.ndarray) -> list[int]:
    rows, columns = (range(0, size, 32) for size in picture.shape)
    return [int(picture[r : r + 32, c : c + 32].sum()) for r in rows for c in columns]


def loaded(trial: Trial, tensor: km.Tensor, pages: int = 1):
    return trial.running(
        buffers=[km.Buffer(index=0, format="uint32", page_bytes=tensor.page_bytes, pages=pages)],
        compile_args={"reader": tensor.accessor_args()},
    )


def expect_page(total: int, totals: list[int], page: int) -> None:
    if total == totals[page]:
        return
    came = f"page {totals.index(total)}" if total in totals else "no page of the picture"
    raise WrongResult(f"That tile is page {page}, but the writer was handed {came}.")


def check_place(trial: Trial) -> None:
    # The last tile of a row is full, has one column, lacks one, and has any number.
    whole = trial.rng.permutation([2, 3, 4, int(trial.rng.integers(8, 12))])
    widths = (32 * whole + [0, 1, 31, trial.rng.integers(2, 31)]).tolist()
    widths.append(int(trial.rng.integers(1, 33)))
    pictures = [random_picture(trial, 32 * int(trial.rng.integers(3, 6)), w) for w in widths]
    tensors = [trial.session.tensor(picture, "uint32", "tile") for picture in pictures]
    with loaded(trial, tensors[0]) as run:
        for width, picture, tensor in zip(widths, pictures, tensors, strict=True):
            (down, across), totals = (size // 32 for size in tensor.shape), page_totals(picture)
            anywhere = trial.rng.integers([down, across]).tolist()
            for row, column in [(0, across - 1), (1, 0), (down - 1, across - 1), anywhere]:
                doing = f"tile row {row}, tile column {column} of a picture {width} pixels wide"
                total = trial.command(run, "fetch", [tensor.address, row, column, width], doing)
                expect_page(total, totals, row * across + column)


def check_pixel(trial: Trial) -> None:
    picture = random_picture(trial, 96, 32)
    tensor = trial.session.tensor(picture, "uint32", "tile")
    faces = [(0, 0), (0, 16), (16, 0), (16, 16)]
    places = [np.add(face, trial.rng.integers(1, 15, 2)) for face in faces * 3]
    places += [(row, column) for row in (0, 15, 16, 31) for column in (0, 15, 16, 31)]
    with loaded(trial, tensor) as run:
        for row, column in places:
            page = int(trial.rng.integers(3))
            tile = picture[32 * page : 32 * page + 32]
            doing = f"the pixel at row {row}, column {column}"
            got = trial.command(run, "fetch", [tensor.address, page, row, column], doing)
            if got != tile[row, column]:
                found = np.argwhere(tile == got)
                what = "the pixel at row {}, column {}" if len(found) else "no pixel of that tile"
                raise WrongResult(f"The result was {got}, which is {what.format(*found.flat)}.")


def check_column(trial: Trial) -> None:
    widths = [int(trial.rng.choice([3, 5, 6, 7])), int(trial.rng.integers(8, 12)), 1]
    pictures = [random_picture(trial, 128, 32 * across) for across in widths]
    tensors = [trial.session.tensor(picture, "uint32", "tile") for picture in pictures]
    with loaded(trial, tensors[0], pages=4) as run:
        for across, picture, tensor in zip(widths, pictures, tensors, strict=True):
            totals = page_totals(picture)
            for row, column in enumerate(
                [across - 1, *trial.rng.integers(across, size=3).tolist()]
            ):
                doing = (
                    f"tile column {column} of a picture {across} tiles across, "
                    f"and looked at the buffer's tile {row}, counting from 0"
                )
                total = trial.command(run, "fetch", [tensor.address, column, across, row], doing)
                expect_page(total, totals, row * across + column)
    trace, commands = run.trace(), 4 * len(widths)
    events = trace.select("read", "barrier", cpu="reader")
    is_read = events["kind"] == trace.kinds.index("read")
    reads = np.flatnonzero(is_read & (events["peer"] >= FIRST_BANK))
    if len(reads) != 4 * commands:
        each = len(reads) / commands
        raise WrongResult(f"The right tiles arrive, but with {each:g} copies a command. Use 4.")
    if not all(is_read[first:last].all() for first, *_, last in reads.reshape(-1, 4)):
        raise WrongResult(
            "The right tiles arrive, but the reader waits at a barrier between its copies. "
            "Start all four before you wait."
        )


NO_BARRIER = WrongAnswer("no barrier", {"noc_async_read_barrier();": ""}, says="barrier")

EXERCISES = [
    Exercise(
        id="16.1",
        title="A tile by its place",
        file_name="reader.cpp",
        starter=HERE / "place/starter.cpp",
        solution=HERE / "place/solution.cpp",
        given=[HERE / "handlers.h", HERE / "place/writer.cpp"],
        check=check_place,
        hints=[
            "Pages are numbered like words on a page: along the top row of tiles, then the next. "
            "How many pages come before row `tile_row`?",
            "A picture 100 pixels wide is 4 tiles across, but `100 / 32` is 3 in C++. "
            "Adding 31 before you divide rounds up.",
        ],
        wrong_answers=[
            WrongAnswer("rounds down", {"(width + 31) / 32": "width / 32"}, says="was handed page"),
            WrongAnswer("always adds 1", {"(width + 31) / 32": "width / 32 + 1"}, says="handed"),
            WrongAnswer("the lesson's width", {"(width + 31) / 32": "4"}, says="That tile is page"),
            WrongAnswer("counts pixels", {"(width + 31) / 32": "width"}, says="reader.cpp:"),
            NO_BARRIER,
            WrongAnswer("adds 30", {"width + 31": "width + 30"}, says="That tile is page"),
        ],
    ),
    Exercise(
        id="16.2",
        title="One pixel",
        file_name="writer.cpp",
        starter=HERE / "pixel/starter.cpp",
        solution=HERE / "pixel/solution.cpp",
        given=[HERE / "handlers.h", HERE / "pixel/reader.cpp"],
        check=check_pixel,
        hints=[
            "Begin with the lesson's writer: wait, make the pointer, send a result, pop. "
            "Only the index into `tile` is new.",
            "Find the face first. `row / 16` is 0 in the top half and 1 in the bottom half, "
            "and `column / 16` does the same for left and right.",
            "Every face before yours holds 256 numbers. Inside your face the pixel is at row "
            "`row % 16` and column `column % 16`, and a row is 16 numbers long.",
        ],
        wrong_answers=[
            WrongAnswer(
                "numpy's order", {"tile[place]": "tile[row * 32 + column]"}, says="which is the pix"
            ),
            WrongAnswer(
                "faces down first",
                {"(row / 16) * 2 + column / 16": "row / 16 + (column / 16) * 2"},
                says="which is the pixel at row",
            ),
            WrongAnswer("no pop", {"cb_pop_front(kTiles, 1);": ""}, says="pop"),
        ],
    ),
    Exercise(
        id="16.3",
        title="Four copies, one wait",
        file_name="reader.cpp",
        starter=HERE / "column/starter.cpp",
        solution=HERE / "column/solution.cpp",
        given=[HERE / "handlers.h", HERE / "column/writer.cpp"],
        check=check_column,
        hints=[
            "The four steps stay: reserve, copy, barrier, push. Only the copy goes inside a loop.",
            "The tile below page `p` is page `p + tiles_across`.",
            "`get_write_ptr` gives the same address until you push, so add `i * kTileBytes` to it "
            "for tile `i`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "a barrier for each",
                {"kTileBytes);": "kTileBytes); noc_async_read_barrier();"},
                says="Start all four before you wait",
            ),
            WrongAnswer("one place for all", {"room + i * kTileBytes": "room"}, says="The check"),
            WrongAnswer("a row", {"i * tiles_across + tile_column": "tile_column + i"}, "handed"),
            NO_BARRIER,
            WrongAnswer(
                "keeps the first width",
                {"const uint32_t tiles_across": "static const uint32_t tiles_across"},
                says="handed",
            ),
        ],
    ),
]
