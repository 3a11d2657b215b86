import komorebi as km
from komorebi.course import cells


def run_all(session, address, jobs):
    """Run each (cores, length) in `jobs`, and return the first core that each job had."""
    program = km.Program("timetable", kernels={"writer": cells / "job.cpp"})
    run = session.load(program, depth=len(jobs))

    # A long job that started late would run on alone, so the long ones go first.
    longest_first = sorted(range(len(jobs)), key=lambda job: -jobs[job][1])
    handles = [None] * len(jobs)
    for job in longest_first:
        cores, length = jobs[job]
        handles[job] = run.submit(1, group=cores, queued=True, args=[address, job, length])
    run.wait(handles)
    return [run.group(handle)[0] for handle in handles]
