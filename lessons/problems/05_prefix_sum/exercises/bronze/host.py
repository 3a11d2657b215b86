import komorebi as km
from komorebi.course import cells


def solve(session, x, out):
    values = km.Buffer(index=0, format="uint8", page_bytes=x.page_bytes, pages=1)
    totals = km.Buffer(index=16, format="uint32", page_bytes=out.page_bytes, pages=1)
    mailbox = session.empty((120, 64), dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "prefix_sum",
        kernels={"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"},
        buffers=[values, totals],
        compile_args={"reader": x.accessor_args(), "writer": out.accessor_args()},
        common_args={"writer": session.nocs().words},
        semaphores=[0] * 7,
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[x.address, out.address, mailbox.address]))
    run.stop()
