import komorebi as km
from komorebi.course import cells

STEPS = 16


def solve(session, x, out):
    spare = session.empty(x.shape, dtype="uint8")
    # Two bands of four rows on each core.
    bands = session.empty((120, 2 * 4 * 128), dtype="uint8", shard_grid=session.grid)
    program = km.Program(
        "blur",
        kernels={"writer": cells / "writer.cpp"},
        compile_args={"writer": x.accessor_args()},
    )
    run = session.load(program)
    source = x
    for step in range(STEPS):
        target = spare if step % 2 == 0 else out
        # Exclusive, since a core needs rows that its neighbours wrote in the step before.
        run.submit(1, args=[source.address, target.address, bands.address], exclusive=True)
        source = target
    run.drain()
    run.stop()
