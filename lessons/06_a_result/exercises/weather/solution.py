import numpy as np


def summaries(run, cores):
    """For each core, (lowest, mean, coldest_day, frosts)."""
    found = []
    for core in cores:
        lowest = np.uint32(ask(run, core, question=0)).view(np.int32)
        mean = np.uint32(ask(run, core, question=1)).view(np.float32)
        both = ask(run, core, question=2)
        found.append((lowest, mean, both >> 12, both & 0xFFF))
    return found


def ask(run, core, question):
    handle = run.submit(1, group=(core, 1), args=[question], result=True)
    return run.wait(handle).result
