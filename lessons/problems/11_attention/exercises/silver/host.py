import numpy as np

import komorebi as km
from komorebi.course import cells

QUERIES, KEYS, VALUES, ONES, OUT = 0, 1, 2, 3, 16
SCORES, MAX, EXP, SCALE, WEIGHTS = 24, 25, 26, 27, 28
TOKENS, FEATURES = 10, 2  # a head's height and width, in tiles
HEAD = TOKENS * FEATURES
CORES = 120
END = [0]  # of a reader's spans


def part(tensor, number, tiles, cb):
    """The span of a tensor's part of that number, if each part has so many tiles."""
    return [tiles, tiles, tensor.address, number * tiles, cb]


def buffer(index, pages):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages)


def solve(session, q, k, v, out):
    """One launch, in which a strip's scores and weights never leave its core."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    buffers = [buffer(index, pages=FEATURES) for index in (QUERIES, OUT)]
    buffers += [buffer(index, pages=HEAD) for index in (KEYS, VALUES)]
    buffers += [buffer(index, pages=TOKENS) for index in (SCORES, EXP, WEIGHTS)]
    buffers += [buffer(index, pages=1) for index in (ONES, MAX, SCALE)]
    program = km.Program(
        "attention",
        kernels=cells,
        buffers=buffers,
        compile_args={"reader": q.accessor_args(), "writer": out.accessor_args()},
    )

    def arguments(strip):
        head = strip // TOKENS
        reads = part(q, strip, FEATURES, QUERIES) + part(k, head, HEAD, KEYS)
        reads += part(ones, 0, 1, ONES) + part(v, head, HEAD, VALUES)
        writes = part(out, strip, FEATURES, OUT)
        return {"reader": reads + END, "writer": writes}

    session.launch(program, cores=CORES, args=arguments)
