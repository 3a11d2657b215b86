import komorebi as km
from komorebi.course import cells


def odd_parts(session, address, places):
    """For each place, the kernel's result, or "refused", "fault" or "stuck"."""
    program = km.Program("odd_part", kernels={"writer": cells / "odd_part.cpp"})
    run = session.load(program)
    outcomes = []
    for place in places:
        # TODO: note an error, and carry on with the next place.
        handle = run.submit(1, group=(0, 1), args=[address, place], result=True)
        outcomes.append(run.wait(handle).result)
    return outcomes
