import komorebi as km
from komorebi.course import cells


def crop(session, picture, target, top, left):
    width = picture.shape[1] // 32
    rows = target.shape[0] // 32
    columns = target.shape[1] // 32
    ring = km.Buffer(index=0, format="float32", page_bytes=4096, pages=2)
    program = km.Program(
        "crop",
        kernels={"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
        buffers=[ring],
        compile_args={"reader": picture.accessor_args(), "writer": target.accessor_args()},
    )
    run = session.load(program)
    args = [picture.address, target.address, width, top, left, rows, columns]
    run.wait(run.submit("crop", group=(0, 3), args=args))
    run.stop()
