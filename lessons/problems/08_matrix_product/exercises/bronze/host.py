import komorebi as km
from komorebi.course import cells


def solve(session, a, b, c):
    """Fill c with a @ b."""
    pages = 16  # in one stretch
    window = 2
    program = km.Program(
        "product",
        kernels=cells,
        handlers=cells / "handlers.h",
        buffers=[
            km.Buffer(index=0, format=a.dtype, page_bytes=a.page_bytes, pages=window * pages),
            km.Buffer(index=1, format=b.dtype, page_bytes=b.page_bytes, pages=window * pages),
            km.Buffer(index=16, format=c.dtype, page_bytes=c.page_bytes, pages=16),
        ],
        compile_args={"reader": b.accessor_args(), "writer": c.accessor_args()},
        compute={"math_fidelity": "HiFi2", "fp32_dest_acc_en": True},
    )
    run = session.load(program)
    args = [a.address, b.address, c.address]
    run.wait(run.submit("multiply", group=(0, 120), args=args, exclusive=True))
    run.stop()
