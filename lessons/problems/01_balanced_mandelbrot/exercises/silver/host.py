import komorebi as km
from komorebi.course import cells


def solve(session, view, picture):
    # Each core paints as many pixels as it holds, but they are not the same ones.
    painted = session.empty(picture.shape, dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "mandelbrot",
        kernels={
            "reader": cells / "reader.cpp",
            "compute": cells / "compute.cpp",
            "writer": cells / "writer.cpp",
        },
        handlers=cells / "handlers.h",
        compile_args={"writer": picture.accessor_args()},
    )
    addresses = [view.address, painted.address, picture.address]
    run = session.load(program)
    run.submit("paint", args=addresses)
    # Exclusive, so that all five CPUs have finished before the writer sends their pixels.
    run.wait(run.submit("send", args=addresses, exclusive=True))
    run.stop()
