import komorebi as km
from komorebi.course import cells


def copy(session, source, target):
    # 44 KiB are 22 pages. Two blocks must fit, and 10 is the largest that also divides 120.
    block = 10
    ring = km.Buffer(index=0, format="bfloat16", page_bytes=source.page_bytes, pages=2 * block)
    program = km.Program(
        "copy",
        kernels={"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
        buffers=[ring],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
    )
    run = session.load(program)
    args = [source.address, target.address, source.pages, block]
    run.wait(run.submit("copy", group=(0, 1), args=args))
    run.stop()
