import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    # The running totals of a tile t are t @ upper + (lower @ t) @ ones.
    ones = np.ones((32, 32))
    upper = np.triu(ones)
    lower = np.tril(ones, k=-1)
    copies = np.tile(np.vstack([upper, lower, ones]), (120, 1))
    matrices = session.tensor(copies, dtype="uint8", layout="tile", shard_grid=session.grid)
    mailbox = session.empty((120, 64), dtype="uint32", shard_grid=session.grid)

    values = km.Buffer(index=0, format="uint8", page_bytes=x.page_bytes, pages=1)
    constants = km.Buffer(index=1, format="uint8", page_bytes=x.page_bytes, pages=3)
    above = km.Buffer(index=2, format="uint8", page_bytes=x.page_bytes, pages=1)
    carry = km.Buffer(index=3, format="uint32", page_bytes=16, pages=1)
    totals = km.Buffer(index=16, format="uint32", page_bytes=out.page_bytes, pages=1)
    places = session.nocs().words
    program = km.Program(
        "prefix_sum",
        kernels={
            "reader": cells / "reader.cpp",
            "compute": cells / "compute.cpp",
            "writer": cells / "writer.cpp",
        },
        buffers=[values, constants, above, carry, totals],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
        common_args={"reader": places, "writer": places},
        semaphores=[0] * 7,
        compute={"fp32_dest_acc_en": True},
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[x.address, out.address, mailbox.address, matrices.address]))
    run.stop()
