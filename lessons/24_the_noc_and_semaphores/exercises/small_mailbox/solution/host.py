import komorebi as km
from komorebi.course import cells


def collect(session, sets, total, count, sender, receiver):
    mailbox = session.empty((120, 64), dtype="uint32", shard_grid=session.grid)
    program = km.Program(
        "collect",
        kernels={"writer": cells / "writer.cpp"},
        common_args={"writer": session.nocs().words},
        semaphores=[0, 0],
    )
    args = [sets.address, total.address, mailbox.address, count, sender, receiver]
    run = session.load(program)
    run.wait(run.submit(1, group=(0, 120), args=args, exclusive=True))
    run.stop()
