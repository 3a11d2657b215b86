import komorebi as km
from komorebi.course import cells


def answers(session, address, jobs, cores):
    """The results of the jobs 0 to jobs - 1, worked out on the cores 0 to cores - 1."""
    program = km.Program("workers", kernels={"writer": cells / "job.cpp"})
    # TODO: this is right, but it uses one core, and takes far too long.
    run = session.load(program)
    handles = []
    for job in range(jobs):
        handles.append(run.submit(1, group=(0, 1), args=[address, job], result=True))
    return [event.result for event in run.wait(handles)]
