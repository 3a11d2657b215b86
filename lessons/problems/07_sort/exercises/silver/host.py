import komorebi as km
from komorebi.course import cells


def solve(session, keys, out):
    # On each core: a slot of 32 words to and from every core, and room for a row or a bucket.
    outbox = session.empty((120, 120 * 32), dtype="uint32", shard_grid=session.grid)
    inbox = session.empty((120, 120 * 32), dtype="uint32", shard_grid=session.grid)
    staging = session.empty((120, 512), dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "sort",
        kernels={"writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
        compile_args={"writer": keys.accessor_args()},
        common_args={"writer": session.nocs().words},
    )
    addresses = [keys.address, out.address, staging.address, outbox.address, inbox.address]
    run = session.load(program)
    run.submit("post", args=addresses)
    # Exclusive, so that every slot has been delivered.
    run.wait(run.submit("sort", args=addresses, exclusive=True))
    run.stop()
