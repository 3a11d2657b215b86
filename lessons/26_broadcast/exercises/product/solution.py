import komorebi as km
from komorebi.course import cells


def multiply(session, a, b, c):
    rows = a.shape[0] // 32
    inner = a.shape[1] // 32
    columns = b.shape[1] // 32
    kernels = {
        "reader": cells / "reader.cpp",
        "compute": cells / "compute.cpp",
        "writer": cells / "writer.cpp",
    }
    window = 2
    group = (0, 12 * rows)
    rect = (0, 0, columns, rows)
    plan_a = km.layout.broadcast_plan(
        session, group=group, rect=rect, along="row", cb=0, window=window, pages=1
    )
    plan_b = km.layout.broadcast_plan(
        session,
        group=group,
        rect=rect,
        along="column",
        cb=1,
        window=window,
        pages=1,
        mover="writer",
    )
    program = km.Program(
        "product",
        kernels=kernels,
        buffers=[
            km.Buffer(index=0, format="bfloat16", page_bytes=a.page_bytes, pages=window),
            km.Buffer(index=1, format="bfloat16", page_bytes=b.page_bytes, pages=window),
            km.Buffer(index=16, format="bfloat16", page_bytes=c.page_bytes, pages=1),
        ],
        args=lambda core: (plan_a[core], plan_b[core], []),
        compile_args={"reader": a.accessor_args(), "writer": b.accessor_args()},
        defines={"WINDOW": window},
    )
    args = [a.address, b.address, c.address, inner, columns]
    run = session.load(program)
    run.wait(run.submit(1, group=group, args=args, exclusive=True))
    run.stop()
