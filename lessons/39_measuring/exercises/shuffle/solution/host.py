import komorebi as km
from komorebi.course import cells


def shuffle(session, source, target, stride):
    tiles = source.pages
    ring = km.Buffer(index=0, format="bfloat16", page_bytes=source.page_bytes, pages=32)
    program = km.Program(
        "shuffle",
        kernels={"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
        buffers=[ring],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
    )
    run = session.load(program)
    args = [source.address, target.address, tiles, stride]
    run.wait(run.submit("shuffle", group=(0, 1), args=args))
    run.stop()
