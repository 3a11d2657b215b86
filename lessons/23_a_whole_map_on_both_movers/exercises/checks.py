"""The exercises of lesson 23."""

from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
MAP_MICROSECONDS = 14
# An answer may work on the spare tiles of a short block, which are never written out.
SPARE_TILES = ["unfilled-page", "unwritten-dest"]


def check_squared_difference(trial: Trial) -> km.Trace:
    # More blocks than a half holds, then short last blocks, then cores with no tile.
    alone, shared, first = trial.rng.integers([33, 52, 1], [48, 64, 100]).tolist()
    jobs = [(alone, "A", (3, 1)), (shared, "ABB", (2, 3)), (3, "BA", (1, 5))]
    jobs.append((shared, "B" + "".join(trial.rng.choice(["A", "B"], 3)), (first, 2)))
    inputs = [trial.rng.integers(0, 16, (2, 32, 32 * tiles)) for tiles, _, _ in jobs]
    tensors = [
        [trial.session.tensor(data, "bfloat16", "tile") for data in (x, y, np.full(x.shape, -1))]
        for x, y in inputs
    ]
    like = tensors[0][0]
    with trial.running(
        buffers=[km.BufferPair(a, a + 1, "bfloat16", like.page_bytes, 16) for a in (0, 2, 16)],
        compile_args={"movement": like.accessor_args()},
        allow=SPARE_TILES,
    ) as run:
        for (tiles, letters, group), (x, y, target) in zip(jobs, tensors, strict=True):
            args = [x.address, target.address, tiles, km.Pattern(letters).word, y.address]
            doing = f"{tiles} tiles on the group {group}, by the pattern {letters}"
            trial.command(run, "map", args, doing, group)
    for (x, y), (_, _, target) in zip(inputs, tensors, strict=True):
        trial.expect_tiles(target, (x - y) ** 2, "(x - y) ** 2")
    return run.trace()


def check_streams(trial: Trial) -> None:
    check_squared_difference(trial)


def check_both_units(trial: Trial) -> None:
    # The matrix unit is handed two tiles at one moment. A copy to a dest register takes one.
    unpacked = check_squared_difference(trial).select("unpack")
    x, y = (unpacked[unpacked["index"] // 2 == pair][["core", "time"]].tolist() for pair in (0, 1))
    if set(x) != set(y):
        raise WrongResult(
            "The numbers are right, but x and y do not go through the matrix unit together. "
            "Subtract with sub_tiles."
        )


ONE_AT_A_TIME = """{
    copy_init(x); copy_tile(x, i, 0); copy_init(y); copy_tile(y, i, 1);
    sub_binary_tile_init(); sub_binary_tile(0, 1, 0); square_tile_init(); square_tile(0);
    tile_regs_commit(); tile_regs_wait(); pack_tile(0, out); tile_regs_release();
    tile_regs_acquire();
}"""


def check_own_map(trial: Trial) -> None:
    # The tiles divide among neither the cores nor blocks. The results are exact in bfloat16.
    down, across = trial.rng.permutation(trial.rng.choice([(11, 41), (17, 29), (11, 45)]))
    a, b = trial.rng.integers(-15, 16, (2, 32 * down, 32 * across), np.int16)
    x = trial.session.tensor(a, "bfloat16", "tile", name="x")
    y = trial.session.tensor(b, "bfloat16", "tile", name="y")
    out = trial.session.tensor(np.full(a.shape, -512), "bfloat16", "tile", name="out")
    did = trial.call_host(
        "multiply_add",
        trial.session,
        x,
        y,
        out,
        doing=f"x * y + 1, for {out.pages} tiles",
        sealed=[x, y, out],
        steady=True,
        allow=SPARE_TILES,
    )
    trial.expect_tiles(out, a * b + 1, "x * y + 1")
    if did.microseconds > MAP_MICROSECONDS:
        raise WrongResult(
            f"The numbers are right, but they take {did.microseconds:.2f} modelled µs, and may "
            f"take {MAP_MICROSECONDS}."
        )


EXERCISES = [
    Exercise(
        id="23.1",
        title="A third stream",
        file_name="movement.cpp",
        starter=HERE / "streams/starter.cpp",
        solution=HERE / "streams/solution.cpp",
        given=[HERE / "handlers.h"],
        hidden={"compute.cpp": HERE / "difference/solution.cpp"},
        check=check_streams,
        hints=[
            "`y` needs an accessor and a stream. The stream is like `in`, with the pair `kOther`.",
            "Give all three streams to one `move`. A second `move` would not start until the "
            "first had ended, and the first cannot end without `y`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "one after the other",
                {"move(in, other, out)": "move(in, out) && movement.move(other)"},
                "wait",
            ),
            WrongAnswer("y from its start", {"y, first,": "y, 0,"}, says="are wrong"),
        ],
    ),
    Exercise(
        id="23.2",
        title="Both units, every core",
        file_name="compute.cpp",
        starter=HERE / "difference/starter.cpp",
        solution=HERE / "difference/solution.cpp",
        given=[HERE / "handlers.h"],
        hidden={"movement.cpp": HERE / "streams/solution.cpp"},
        check=check_both_units,
        hints=[
            "Start from the lesson's `by_pattern.cpp`. Each block has three halves to look up, "
            "two to wait for, and two to pop.",
            "Between acquire and commit: `sub_init`, a loop of `sub_tiles` into dest registers "
            "0, 1 and so on, then `square_tile_init`, and a loop of `square_tile` over those.",
        ],
        wrong_answers=[
            WrongAnswer(
                "y always from mover A",
                {"km::block_half(kOther, pattern, block)": "kOtherA"},
                "wait",
            ),
            WrongAnswer("squares one register", {"square_tile(i)": "square_tile(0)"}, "are wrong"),
            WrongAnswer(
                "subtracts on the vector unit",
                {
                    'reg_api.h"': 'reg_api.h"\n#include "api/compute/eltwise_binary_sfpu.h"',
                    'pack.h"': 'pack.h"\n#include "api/compute/tile_move_copy.h"',
                    "sub_init(x, y);": "",
                    "sub_tiles(x, y, i, i, i);": ONE_AT_A_TIME,
                    "square_tile(i)": "",
                    "pack_tile(i, out)": "",
                },
                says="matrix unit together",
            ),
        ],
    ),
    Exercise(
        id="23.3",
        title="A map of your own",
        file_name="host.py",
        starter=HERE / "own_map/starter",
        solution=HERE / "own_map/solution",
        check=check_own_map,
        hints=[
            "Start from the lesson's plain map, and mind the formats. Send one command to all "
            "120 cores, with `out.pages` as the number of tiles.",
            "500 tiles of three tensors take at least 6 µs, and sending `x * y` out and back "
            "would add 4. So add the 1 while the product is still in its dest register.",
            "`add_unary_tile(d, kOne)` does that, after `binop_with_scalar_tile_init()`. As in "
            "lesson 22, `kOne` is `0x3F800000`, the bits of 1.0.",
        ],
        wrong_answers=[
            WrongAnswer("four cores", {"(0, 120)": "(0, 4)"}, says="modelled µs"),
            WrongAnswer("the number 1", {"0x3F800000": "1"}, says="are wrong"),
        ],
    ),
]
