"""A real run for the views to show: tiles are copied, or doubled, from one tensor to another."""

from pathlib import Path

import numpy as np

import komorebi as km

KERNELS = Path(__file__).parents[1] / "widgets/kernels"


def numbers(tiles):
    return np.random.default_rng(7).integers(-99, 100, (32 * tiles, 32))


def line_of(file, text):
    lines = (KERNELS / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def start(session, tiles=5, *, pages=2, doubles=False, group=(0, 1), name="copy", trace=1, **how):
    """Loads the program, and returns the run and a function that submits its command.

    `how`: the writer counts to `delay` for each tile, or `never_pops`; `wild_core` makes a wild
    store.
    """
    source = session.tensor(numbers(tiles * group[1]), "bfloat16", "tile")
    target = session.empty(source.shape, "bfloat16", "tile")
    indices = (0, 16) if doubles else (0,)
    compute = "double.cpp" if doubles else "idle.cpp"
    files = {"reader": "reader.cpp", "compute": compute, "writer": "writer.cpp"}
    program = km.Program(
        name,
        kernels={role: KERNELS / file for role, file in files.items()},
        buffers=[km.Buffer(index, "bfloat16", 2048, pages) for index in indices],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
        defines={"OUTPUT": indices[-1]},
    )
    run = session.load(program, trace=trace)
    words = [how.pop("delay", 0), int(how.pop("never_pops", 0)), how.pop("wild_core", -1) + 1]
    assert not how
    arguments = [source.address, target.address, tiles, *words]
    return run, lambda: run.submit(1, group=group, args=arguments)


def traced(*arguments, commands=1, **keywords):
    with km.Session() as session:
        run, submit = start(session, *arguments, **keywords)
        run.wait([submit() for _ in range(commands)], timeout=120)
        run.stop()
        return run.trace()


def failure(*arguments, **keywords):
    try:
        traced(*arguments, **keywords)
    except km.KernelFailed as error:
        return error
    raise AssertionError("the run did not fail")
