import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    squares = km.Buffer(index=0, format="bfloat16", page_bytes=2048, pages=2)
    tiles = km.Buffer(index=1, format="bfloat16", page_bytes=2048, pages=1)
    turned = km.Buffer(index=16, format="bfloat16", page_bytes=2048, pages=2)
    program = km.Program(
        "transpose",
        kernels={
            "reader": cells / "reader.cpp",
            "compute": cells / "compute.cpp",
            "writer": cells / "writer.cpp",
        },
        buffers=[squares, tiles, turned],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[x.address, out.address]))
    run.stop()
