import numpy as np

import komorebi as km
from komorebi.course import cells


def count_customers(session, visits, different, ranks, each):
    seen = session.tensor(np.zeros((120, 1000)), dtype="uint32", shard_grid=session.grid)
    program = km.Program("customers", kernels={"compute": cells / "compute.cpp"})
    program.dynamic(1, idle_cycles=2000)
    args = [visits.address, different.address, seen.address, each]
    run = session.load(program)
    run.wait(run.submit(1, group=(0, ranks + 2), args=args, exclusive=True))
    run.stop()
