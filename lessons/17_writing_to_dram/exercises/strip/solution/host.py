import numpy as np

import komorebi as km
from komorebi.course import cells


def strip(session, source, pages):
    target = session.tensor(np.zeros((32, 32 * len(pages))), dtype="bfloat16", layout="tile")
    tiles = km.Buffer(index=0, format="bfloat16", page_bytes=source.page_bytes, pages=1)
    program = km.Program(
        "strip",
        kernels={"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
        buffers=[tiles],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
    )
    run = session.load(program)
    for place, page in enumerate(pages):
        args = [source.address, page, target.address, place]
        run.wait(run.submit("move", group=(0, 1), args=args))
    run.stop()
    return target
