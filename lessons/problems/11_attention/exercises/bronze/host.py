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
    """A launch for each step. A core has a strip of queries, and ten cores have a head."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    scores = session.empty((32 * CORES, 32 * TOKENS), dtype="bfloat16", layout="tile")
    weights = session.empty((32 * CORES, 32 * TOKENS), dtype="bfloat16", layout="tile")
    buffers = [buffer(index, pages=FEATURES) for index in (QUERIES, OUT)]
    buffers += [buffer(index, pages=HEAD) for index in (KEYS, VALUES)]
    buffers += [buffer(index, pages=TOKENS) for index in (SCORES, EXP, WEIGHTS)]
    buffers += [buffer(index, pages=1) for index in (ONES, MAX, SCALE)]

    def launch(compute, args):
        program = km.Program(
            compute,
            kernels={
                "reader": cells / "reader.cpp",
                "compute": cells / compute,
                "writer": cells / "writer.cpp",
            },
            buffers=buffers,
            compile_args={"reader": q.accessor_args(), "writer": out.accessor_args()},
        )
        session.launch(program, cores=CORES, args=args)

    def find_scores(strip):
        reads = part(q, strip, FEATURES, QUERIES) + part(k, strip // TOKENS, HEAD, KEYS)
        writes = part(scores, strip, TOKENS, SCORES)
        return {"reader": reads + END, "writer": writes}

    def find_weights(strip):
        reads = part(ones, 0, 1, ONES) + part(scores, strip, TOKENS, SCORES)
        writes = part(weights, strip, TOKENS, WEIGHTS)
        return {"reader": reads + END, "writer": writes}

    def mix_values(strip):
        reads = part(weights, strip, TOKENS, WEIGHTS) + part(v, strip // TOKENS, HEAD, VALUES)
        writes = part(out, strip, FEATURES, OUT)
        return {"reader": reads + END, "writer": writes}

    launch("scores.cpp", args=find_scores)
    launch("weights.cpp", args=find_weights)
    launch("mix.cpp", args=mix_values)
