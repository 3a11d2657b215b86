import komorebi as km
from komorebi.course import cells


def solve(session, view, picture):
    # Each core paints as many pixels as it holds, but they are not the same ones.
    painted = session.empty(picture.shape, dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "mandelbrot",
        kernels={"writer": cells / "writer.cpp"},
        compile_args={"writer": picture.accessor_args()},
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[view.address, painted.address, picture.address]))
    run.stop()
