import numpy as np

import komorebi as km
from komorebi.course import cells

IN, ONES, MAX, SCALE, OUT, EXP, FOLDED = 0, 1, 2, 3, 16, 24, 25
STRIPS, PIECES, PIECE = 4, 30, 32  # a strip has 30 pieces of 32 tiles
CORES = STRIPS * PIECES
IN_L1 = 0
END = [0]  # of a reader's spans


def span(tensor, first, tiles, block, cb):
    return [tiles, block, tensor.address, first, cb]


def already_there(cb):
    return [PIECE, PIECE, IN_L1, 0, cb]


def buffer(index, pages, on=None):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages, on=on)


def a_piece_in_every_core(session):
    shape = (32 * CORES, 32 * PIECE)
    return session.empty(shape, dtype="bfloat16", layout="tile", shard_grid=session.grid)


def solve(session, x, out):
    """Each piece is read once. It stays in its core's L1, and so do its exponentials."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    by_piece = session.empty((32 * CORES, 32), dtype="bfloat16", layout="tile")
    maxima = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    scales = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    kept_scores = a_piece_in_every_core(session)
    kept_exponentials = a_piece_in_every_core(session)
    small = [buffer(index, pages=1) for index in (ONES, MAX, SCALE, FOLDED)]
    small.append(buffer(OUT, pages=PIECE))
    for_pieces = [
        buffer(IN, pages=PIECE, on=kept_scores),
        buffer(EXP, pages=PIECE, on=kept_exponentials),
    ]
    # A join must not read into the memory that holds its core's piece.
    for_joins = [buffer(IN, pages=PIECE), buffer(EXP, pages=PIECE)]
    read_ones = span(ones, first=0, tiles=1, block=1, cb=ONES)

    def launch(compute, cores, buffers, args):
        program = km.Program(
            compute,
            kernels={
                "reader": cells / "reader.cpp",
                "compute": cells / compute,
                "writer": cells / "writer.cpp",
            },
            buffers=small + buffers,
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
        reads = already_there(IN) + one_tile(maxima, core // PIECES, MAX) + read_ones
        writes = one_tile(by_piece, core, OUT)
        return {"reader": reads + END, "compute": [PIECE], "writer": writes}

    def finish(core):
        reads = already_there(EXP) + one_tile(scales, core // PIECES, SCALE)
        writes = piece_of(out, core, OUT)
        return {"reader": reads + END, "compute": [PIECE], "writer": writes}

    launch("maximum.cpp", CORES, for_pieces, args=find_maxima)
    launch("maximum.cpp", STRIPS, for_joins, args=lambda strip: join(strip, maxima))
    launch("sums.cpp", CORES, for_pieces, args=sum_pieces)
    launch("reciprocal.cpp", STRIPS, for_joins, args=lambda strip: join(strip, scales))
    launch("scale.cpp", CORES, for_pieces, args=finish)
