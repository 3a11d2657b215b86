import komorebi as km
from komorebi.course import cells

STEPS = 16


def solve(session, x, out):
    # Two bands of four rows on each core.
    bands = session.empty((120, 2 * 4 * 128), dtype="uint8", shard_grid=session.grid)
    program = km.Program(
        "blur",
        kernels={"writer": cells / "writer.cpp"},
        compile_args={"writer": x.accessor_args()},
        common_args={"writer": session.nocs().words},
        semaphores=[0, 0],
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[x.address, out.address, bands.address, STEPS]))
    run.stop()
