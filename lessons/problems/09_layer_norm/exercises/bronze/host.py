import numpy as np

import komorebi as km
from komorebi.course import cells

CORES = 120
TILE_BYTES = 2048


def buffer(index, pages, on=None):
    return km.Buffer(index=index, format="bfloat16", page_bytes=TILE_BYTES, pages=pages, on=on)


def solve(session, x, gain, shift, out):
    """Each core works on its own strip, through buffers that lie on the tensors."""
    width = x.shard_pages
    # With 1 / the length of a row for a scaler, a sum gives a mean.
    fractions = np.full((32 * CORES, 32), 1 / x.shape[1])
    scaler = session.tensor(
        fractions, dtype="bfloat16", layout="tile", shard_grid=session.grid, shard="height"
    )
    program = km.Program(
        "layer norm",
        kernels={"reader": cells / "reader.cpp", "compute": cells / "compute.cpp"},
        buffers=[
            buffer(index=0, pages=width, on=x),
            buffer(index=1, pages=width, on=gain),
            buffer(index=2, pages=width, on=shift),
            buffer(index=3, pages=1, on=scaler),
            buffer(index=16, pages=width, on=out),
            buffer(index=24, pages=1),
            buffer(index=25, pages=width),
            buffer(index=26, pages=width),
            buffer(index=27, pages=1),
            buffer(index=28, pages=width),
            buffer(index=29, pages=width),
        ],
    )
    session.launch(program, cores=CORES)
