import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """One core reads all of x in blocks, and its sum grows in one dest register."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    blocks_in = km.Buffer(index=0, format="bfloat16", page_bytes=x.page_bytes, pages=64)
    scaler = km.Buffer(index=2, format="bfloat16", page_bytes=x.page_bytes, pages=1)
    total = km.Buffer(index=16, format="bfloat16", page_bytes=x.page_bytes, pages=1)
    program = km.Program(
        "sum",
        kernels=cells,
        handlers=cells / "handlers.h",
        buffers=[blocks_in, scaler, total],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
        compute={"fp32_dest_acc_en": True},
    )
    run = session.load(program)
    run.wait(run.submit("sum", group=(0, 1), args=[x.address, ones.address, out.address, x.pages]))
