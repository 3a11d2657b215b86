"""The exercises of lesson 15."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_left(trial: Trial) -> None:
    pictures = [trial.rng.integers(1, most, (32, 32)) for most in (1000, 10**6)]
    tiles = [trial.session.tensor(p, "uint32", "tile", shard_grid=(1, 1)) for p in pictures]
    with trial.running() as run:
        for values, tile in zip(pictures, tiles, strict=True):
            got = trial.command(run, 1, [tile.address], "the total of a tile's left half")
            if got != values[:, :16].sum():
                known = {
                    values[:16].sum(): "top",
                    values[16:].sum(): "bottom",
                    values[:, 16:].sum(): "right",
                }
                clue = f" That is the {known[got]} half." if got in known else ""
                raise WrongResult(f"The result was {got}, not {values[:, :16].sum()}.{clue}")


def check_darkest(trial: Trial) -> None:
    shapes = [(32, 32), (1, 1), (8, 32), (32, 6), *trial.rng.integers(17, 32, (2, 2)).tolist()]
    pictures = [trial.rng.integers(100, 10_000, shape) for shape in shapes]
    pictures[0][20, 3] = 0
    # The least is in each corner in turn, then a 0 beside the padding's, then all are large.
    for corner in [(0, 0), (0, -1), (-1, 0), (-1, -1), (-1, -1)]:
        pictures.append(trial.rng.integers(100, 10_000, trial.rng.integers(17, 32, 2)))
        pictures[-1][corner] = trial.rng.integers(1, 100)
    pictures[-1][-1, -1] = 0
    pictures.append(trial.rng.integers(2**30, 2**31 - 1, trial.rng.integers(2, 16, 2)))
    tiles = [trial.session.tensor(p, "uint32", "tile", shard_grid=(1, 1)) for p in pictures]
    with trial.running() as run:
        for picture, tile in zip(pictures, tiles, strict=True):
            rows, columns = picture.shape
            doing = f"the least of {rows} x {columns} real values"
            got = trial.command(run, 1, [tile.address, rows, columns], doing)
            if got != picture.min():
                clue = " Only the padding holds a 0." if got == 0 else ""
                raise WrongResult(f"The result was {got}, not {picture.min()}.{clue}")


def check_every_tile(trial: Trial) -> None:
    for padding in (31, 0):
        check_picture(trial, padding)


def check_picture(trial: Trial, padding: int) -> None:
    """The tiles' least values all differ."""
    down, across = trial.rng.permutation([2, int(trial.rng.integers(3, 7))]).tolist()
    rows, columns = 32 * np.array([down, across]) - padding
    picture = 70_000 + trial.rng.choice(10**6, (rows, columns), replace=False)
    expected = [
        int(picture[top : top + 32, left : left + 32].min())
        for top in range(0, rows, 32)
        for left in range(0, columns, 32)
    ]
    doing = f"the least values of a picture of {rows} x {columns}"
    did = trial.call_host("darkest", trial.session, picture, doing=doing)
    if not np.array_equal(np.array(did.result, object), expected):
        clue = "\nOnly the padding holds a 0." if 0 in np.array(did.result, object) else ""
        raise WrongResult(f"The result was {did.result}, not {expected}.{clue}")
    asked = {core for run in did.runs for core in run.trace().select("take")["core"].tolist()}
    if len(asked) < len(expected):
        raise WrongResult(
            f"The numbers are right, but {len(asked)} cores were asked, for {len(expected)} tiles."
        )


EXERCISES = [
    Exercise(
        id="15.1",
        title="The left half",
        file_name="writer.cpp",
        starter=HERE / "left/starter.cpp",
        solution=HERE / "left/solution.cpp",
        check=check_left,
        hints=[
            "The left half is two whole faces. Which two?",
            "Faces 0 and 2. Face `f` starts at value `256 * f`.",
        ],
        wrong_answers=[
            WrongAnswer("the last face", {"512 + i": "768 + i"}, says="The result was"),
            WrongAnswer(
                "keeps its total",
                {"uint32_t total": "static uint32_t total"},
                says="The result was",
            ),
        ],
    ),
    Exercise(
        id="15.2",
        title="The darkest real value",
        file_name="writer.cpp",
        starter=HERE / "darkest/starter.cpp",
        solution=HERE / "darkest/solution.cpp",
        check=check_darkest,
        hints=[
            "Loop over the real rows and columns, and work out where each value is stored.",
            "The lesson's `place` does that. In C++, `/` on whole numbers is Python's `//`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "numpy's order",
                {"face * 256 + row % 16 * 16 + column % 16": "row * 32 + column"},
                says="Only the padding",
            ),
            WrongAnswer("skips every 0", {"value < least": "value && value < least"}, says="not 0"),
            WrongAnswer("starts too low", {"0xFFFFFFFF": "1000000"}, says="The result was"),
            WrongAnswer(
                "skips a 0 in a padded tile",
                {"value < least": "(value || rows * columns == 1024) && value < least"},
                says="not 0",
            ),
        ],
    ),
    Exercise(
        id="15.3",
        title="The darkest of every tile",
        file_name="host.py",
        starter=HERE / "every_tile/starter",
        solution=HERE / "every_tile/solution",
        given=[HERE / "every_tile/handlers.h", HERE / "every_tile/writer.cpp"],
        check=check_every_tile,
        hints=[
            "Count the tiles first. With `shard_grid=(tiles, 1)`, core `p` gets page `p`, and "
            "`group=(p, 1)` sends it a command.",
            "The lesson's cell with `session.load` has the rest: a program, a load, and a "
            "`submit` with `result=True` and a `wait` for each question.",
            "If the edge tiles give 0, pad the picture yourself before you store it, with a "
            "value that cannot be the least.",
        ],
        wrong_answers=[
            WrongAnswer("pads with zeros", {"picture.max()": "0"}, says="Only the padding"),
            WrongAnswer("asks one core", {"group=(core, 1)": "group=(0, 1)"}, "The result was"),
            WrongAnswer(
                "leaves the work to numpy",
                {
                    "    sharded = ": "    return padded.reshape(down, 32, across, 32)"
                    ".min(axis=(1, 3)).ravel()\n    sharded = "
                },
                says="0 cores were asked",
            ),
        ],
    ),
]
