import komorebi as km
from komorebi.course import cells


def multiply_add(session, x, y, out):
    xs = km.Buffer(index=0, format="bfloat16", page_bytes=x.page_bytes, pages=2)
    ys = km.Buffer(index=1, format="bfloat16", page_bytes=y.page_bytes, pages=2)
    outputs = km.Buffer(index=16, format="bfloat16", page_bytes=out.page_bytes, pages=2)
    program = km.Program(
        "multiply_add",
        kernels=cells,
        handlers=cells / "handlers.h",
        buffers=[xs, ys, outputs],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
    )
    run = session.load(program)
    args = [x.address, y.address, out.address, out.pages]
    run.wait(run.submit("map", group=(0, 120), args=args))
    run.stop()
