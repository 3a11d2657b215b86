import numpy as np

import komorebi as km
from komorebi.course import cells


def darkest(session, picture):
    rows, columns = picture.shape
    down = (rows + 31) // 32
    across = (columns + 31) // 32
    tiles = down * across

    # The card would pad with zeros, which are darker than any real value.
    padded = np.full((32 * down, 32 * across), picture.max())
    padded[:rows, :columns] = picture
    sharded = session.tensor(padded, dtype="uint32", layout="tile", shard_grid=(tiles, 1))

    program = km.Program(
        "darkest", kernels={"writer": cells / "writer.cpp"}, handlers=cells / "handlers.h"
    )
    run = session.load(program)
    least = []
    for core in range(tiles):
        handle = run.submit("least", group=(core, 1), args=[sharded.address], result=True)
        least.append(run.wait(handle).result)
    run.stop()
    return least
