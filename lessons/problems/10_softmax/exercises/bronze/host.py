import numpy as np

import komorebi as km
from komorebi.course import cells

IN, ONES, MAX, SCALE, OUT, EXP, FOLDED = 0, 1, 2, 3, 16, 24, 25
STRIPS, WIDTH, PIECES = 4, 960, 30
END = [0]  # of a reader's spans


def span(tensor, first, tiles, block, cb):
    return [tiles, block, tensor.address, first, cb]


def buffer(index, pages):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages)


def solve(session, x, out):
    """A core to a strip, which it reads three times."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    maxima = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    piece_sums = session.empty((32 * STRIPS, 32 * PIECES), dtype="bfloat16", layout="tile")
    scales = session.empty((32 * STRIPS, 32), dtype="bfloat16", layout="tile")
    buffers = [buffer(index, pages=32) for index in (IN, OUT, EXP)]
    buffers += [buffer(index, pages=1) for index in (ONES, MAX, SCALE, FOLDED)]
    read_ones = span(ones, first=0, tiles=1, block=1, cb=ONES)

    def launch(compute, args):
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
        session.launch(program, cores=STRIPS, args=args)

    def one_tile(tensor, page, cb):
        return span(tensor, first=page, tiles=1, block=1, cb=cb)

    def strip_of(tensor, strip, cb):
        return span(tensor, first=strip * WIDTH, tiles=WIDTH, block=16, cb=cb)

    def find_maxima(strip):
        reads = read_ones + strip_of(x, strip, IN)
        writes = one_tile(maxima, strip, OUT)
        return {"reader": reads + END, "compute": [WIDTH], "writer": writes}

    def sum_pieces(strip):
        reads = read_ones + one_tile(maxima, strip, MAX) + strip_of(x, strip, IN)
        writes = span(piece_sums, first=strip * PIECES, tiles=PIECES, block=1, cb=OUT)
        return {"reader": reads + END, "compute": [WIDTH], "writer": writes}

    def find_scales(strip):
        sums = span(piece_sums, first=strip * PIECES, tiles=PIECES, block=PIECES, cb=IN)
        writes = one_tile(scales, strip, OUT)
        return {"reader": read_ones + sums + END, "compute": [PIECES], "writer": writes}

    def finish(strip):
        reads = one_tile(maxima, strip, MAX) + one_tile(scales, strip, SCALE)
        reads += strip_of(x, strip, IN)
        writes = strip_of(out, strip, OUT)
        return {"reader": reads + END, "compute": [WIDTH], "writer": writes}

    launch("maximum.cpp", args=find_maxima)
    launch("sums.cpp", args=sum_pieces)
    launch("reciprocal.cpp", args=find_scales)
    launch("finish.cpp", args=finish)
