"""The exercises of lesson 1."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
Y, X = np.mgrid[:160, :192]


def painted(trial: Trial, args: list[int], doing: str) -> np.ndarray:
    """The picture after one command. A pixel that was not painted is 999."""
    patches = trial.session.tensor(np.full((120, 256), 999), "uint32", shard_grid=(12, 10))
    with trial.running() as run:
        trial.command(run, 1, [patches.address, *args], doing, group=(0, 120))
    return patches.read().reshape(10, 12, 16, 16).swapaxes(1, 2).reshape(160, 192)


def expect_picture(got: np.ndarray, expected: np.ndarray, what: str) -> None:
    wrong = np.argwhere(got != expected)
    if len(wrong):
        y, x = wrong[0]
        found = "was not painted" if got[y, x] == 999 else f"is {got[y, x]}"
        raise WrongResult(
            f"{len(wrong)} pixels of {what} are wrong.\nThe first is at x = {x}, y = {y}, on core "
            f"{y // 16 * 12 + x // 16}: it {found}, and should be {expected[y, x]}."
        )


def check_chessboard(trial: Trial) -> None:
    dark, light = trial.rng.integers([0, 150], [100, 256]).tolist()
    what = f"a chessboard with dark = {dark} and light = {light}"
    expected = np.where((X // 16 + Y // 16) % 2, light, dark)
    expect_picture(painted(trial, [dark, light], what), expected, what)


def check_sun(trial: Trial) -> None:
    # A disc inside the picture, one that hangs over its edges, and a speck.
    lowest = [[50, 50, 20], [0, 0, 70], [0, 0, 0]]
    beyond = [[140, 110, 50], [192, 160, 130], [192, 160, 3]]
    for x, y, radius in trial.rng.integers(lowest, beyond).tolist():
        what = f"a disc of radius {radius} around x = {x}, y = {y}"
        expected = ((X - x) ** 2 + (Y - y) ** 2 <= radius**2).astype(int)
        expect_picture(painted(trial, [x, y, radius], what), expected, what)


def check_julia(trial: Trial) -> None:
    expect_julia(trial, *trial.rng.integers([6, -3500, 500], [12, -2500, 1500]).tolist())
    expect_julia(trial, 2, 2 * 4096, 0)  # the middle pixel lands just on the circle


def expect_julia(trial: Trial, limit: int, cx: int, cy: int) -> None:
    x, y, expected = (X - 96) * 64, (Y - 80) * 64, np.zeros_like(X)
    for _ in range(limit):
        going = x * x + y * y <= 4 * 4096**2
        x, y = np.where(going, [((x * x - y * y) >> 12) + cx, ((2 * x * y) >> 12) + cy], [x, y])
        expected += going
    what = f"the Julia set of cx = {cx} and cy = {cy}, with a limit of {limit}"
    expect_picture(painted(trial, [limit, cx % 2**32, cy % 2**32], what), expected, what)


EXERCISES = [
    Exercise(
        id="1.1",
        title="A chessboard",
        file_name="writer.cpp",
        starter=HERE / "chessboard/starter.cpp",
        solution=HERE / "chessboard/solution.cpp",
        check=check_chessboard,
        hints=[
            "On a chessboard, one step in any direction changes the colour. What does one step "
            "do to `row + column`?",
            "`n % 2` is 0 for an even `n`. In C++, `test ? a : b` is Python's `a if test else b`.",
        ],
        wrong_answers=[
            WrongAnswer("stripes", {"(row + column) % 2": "writer.me() % 2"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="1.2",
        title="The sun",
        file_name="writer.cpp",
        starter=HERE / "sun/starter.cpp",
        solution=HERE / "sun/solution.cpp",
        check=check_sun,
        hints=[
            "The Mandelbrot kernel already works out each pixel's `x` and `y` in the whole "
            "picture. Copy its loop.",
            "You need no square root: compare `dx * dx + dy * dy` with `radius * radius`.",
        ],
        wrong_answers=[
            WrongAnswer("leaves out the rim", {"<= radius": "< radius"}, says="are wrong"),
            WrongAnswer("forgets the patch's place", {"left + i % 16": "i % 16"}, says="are wrong"),
            WrongAnswer(
                "paints only the ones",
                {"patch[i] = dx": "if (dx", " ? 1 : 0;": ") patch[i] = 1;"},
                says="was not painted",
            ),
        ],
    ),
    Exercise(
        id="1.3",
        title="A Julia set",
        file_name="writer.cpp",
        starter=HERE / "julia/starter.cpp",
        solution=HERE / "julia/solution.cpp",
        check=check_julia,
        hints=[
            "The loop is right as it is. Only two things change: where `x` and `y` start, and "
            "which `cx` and `cy` it is given.",
            "Make `x` and `y` parameters of `steps_to_escape`, in place of its first line. Pass"
            " it the pixel for those, and the command's `cx` and `cy`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "exchanges z and c",
                {"pixel_x, pixel_y, cx, cy": "cx, cy, pixel_x, pixel_y"},
                says="are wrong",
            ),
        ],
    ),
]
