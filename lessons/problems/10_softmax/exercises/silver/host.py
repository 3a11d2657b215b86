import numpy as np

import komorebi as km
from komorebi.course import cells

IN, ONES, MAX, SCALE, OUT, EXP, FOLDED = 0, 1, 2, 3, 16, 24, 25
STRIPS, PIECES, PIECE = 4, 30, 32  # a strip has 30 pieces of 32 tiles
CORES = STRIPS * PIECES
END = [0]  # of a reader's spans


def span(tensor, first, tiles, block, cb):
    return [tiles, block, tensor.address, first, cb]


def buffer(index, pages):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages)


def solve(session, x, out):
    """A core to a piece of a strip. Short launches join the pieces' maxima, and their sums."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    by_piece = session.empty((32 * CORES, 32), dtype="bfloat16", layout="tile")
    maxima = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    scales = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    buffers = [buffer(index, pages=PIECE) for index in (IN, OUT, EXP)]
    buffers += [buffer(index, pages=1) for index in (ONES, MAX, SCALE, FOLDED)]
    read_ones = span(ones, first=0, tiles=1, block=1, cb=ONES)

    def launch(compute, cores, args):
        program = km.Program(
            compute,
            kernels={
                "reader": cells / "reader.cpp",
                "compute": cells / compute,
                "writer": cells / "writer.cpp",
            },
            buffers=buffers,
            compile_args={"reader": x.accessor_args(), "writer": x.accessor_args()},
        )
        session.launch(program, cores=cores, args=args)

    def one_tile(tensor, page, cb):
        return span(tensor, first=page, tiles=1, block=1, cb=cb)

    def piece_of(tensor, core, cb):
        return span(tensor, first=core * PIECE, tiles=PIECE, block=8, cb=cb)

    def join(strip, target):
        parts = span(by_piece, first=strip * PIECES, tiles=PIECES, block=PIECES, cb=IN)
        writes = one_tile(target, strip, OUT)
        return {"reader": read_ones + parts + END, "compute": [PIECES], "writer": writes}

    def find_maxima(core):
        reads = read_ones + piece_of(x, core, IN)
        writes = one_tile(by_piece, core, OUT)
        return {"reader": reads + END, "compute": [PIECE], "writer": writes}

    def sum_pieces(core):
        reads = one_tile(maxima, core // PIECES, MAX) + piece_of(x, core, IN) + read_ones
        writes = one_tile(by_piece, core, OUT)
        return {"reader": reads + END, "compute": [PIECE], "writer": writes}

    def finish(core):
        reads = one_tile(maxima, core // PIECES, MAX) + one_tile(scales, core // PIECES, SCALE)
        reads += piece_of(x, core, IN)
        writes = piece_of(out, core, OUT)
        return {"reader": reads + END, "compute": [PIECE], "writer": writes}

    launch("maximum.cpp", cores=CORES, args=find_maxima)
    launch("maximum.cpp", cores=STRIPS, args=lambda strip: join(strip, maxima))
    launch("sums.cpp", cores=CORES, args=sum_pieces)
    launch("reciprocal.cpp", cores=STRIPS, args=lambda strip: join(strip, scales))
    launch("finish.cpp", cores=CORES, args=finish)
