import komorebi as km
from komorebi.course import cells


def solve(session, keys, out):
    # On each core: room for all the keys, and for its own bucket when that is sorted.
    copy = session.empty((120, 120 * 256), dtype="uint32", shard_grid=session.grid)
    staging = session.empty((120, 512), dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "sort",
        kernels={"writer": cells / "writer.cpp"},
        compile_args={"writer": keys.accessor_args()},
    )
    run = session.load(program)
    run.wait(run.submit(1, args=[keys.address, out.address, staging.address, copy.address]))
    run.stop()
