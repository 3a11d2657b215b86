import numpy as np

import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    """A sum writes almost nothing, so both movers of the one core read."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    blocks_in = km.BufferPair(0, 1, format="bfloat16", page_bytes=x.page_bytes, pages=128)
    scaler = km.Buffer(index=2, format="bfloat16", page_bytes=x.page_bytes, pages=1)
    total = km.Buffer(index=16, format="bfloat16", page_bytes=x.page_bytes, pages=1)
    program = km.Program(
        "sum",
        kernels={"movement": cells / "movement.cpp", "compute": cells / "compute.cpp"},
        handlers=cells / "handlers.h",
        buffers=[blocks_in, scaler, total],
        compile_args={"movement": x.accessor_args()},
        compute={"fp32_dest_acc_en": True},
    )
    in_turn = km.Pattern("AB").word
    only_a = km.Pattern("A").word
    run = session.load(program)
    args = [x.address, ones.address, out.address, x.pages, in_turn, only_a]
    run.wait(run.submit("sum", group=(0, 1), args=args))
