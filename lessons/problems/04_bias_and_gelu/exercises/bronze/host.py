import komorebi as km
from komorebi.course import cells


def solve(session, x, bias):
    """Each core takes a run of x's tiles, and reads the bias that goes with each of them."""
    out = session.empty(x.shape, dtype="bfloat16", layout="tile")
    blocks_in = km.Buffer(index=0, format="bfloat16", page_bytes=x.page_bytes, pages=16)
    biases = km.Buffer(index=1, format="bfloat16", page_bytes=bias.page_bytes, pages=16)
    blocks_out = km.Buffer(index=16, format="bfloat16", page_bytes=out.page_bytes, pages=16)
    program = km.Program(
        "bias and gelu",
        kernels=cells,
        handlers=cells / "handlers.h",
        buffers=[blocks_in, biases, blocks_out],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
    )
    run = session.load(program)
    args = [x.address, bias.address, out.address, x.pages, bias.pages]
    run.wait(run.submit("activate", group=(0, 120), args=args))
    return out
