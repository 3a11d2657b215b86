import komorebi as km
from komorebi.course import cells


def answers(session, address, jobs, cores):
    """The results of the jobs 0 to jobs - 1, worked out on the cores 0 to cores - 1."""
    program = km.Program("workers", kernels={"writer": cells / "job.cpp"})
    run = session.load(program, depth=cores)

    results = [None] * jobs
    idle = list(range(cores))
    in_flight = {}  # for each handle, its job and its core
    next_job = 0
    while next_job < jobs or in_flight:
        if idle and next_job < jobs:
            core = idle.pop()
            handle = run.submit(1, group=(core, 1), args=[address, next_job], result=True)
            in_flight[handle] = (next_job, core)
            next_job += 1
        else:
            event = run.wait_any(list(in_flight))
            job, core = in_flight.pop(event.handle)
            results[job] = event.result
            idle.append(core)
    return results
