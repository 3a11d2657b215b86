import komorebi as km
from komorebi.course import cells


def peek(session, core, address):
    """The number that `core` holds at `address`."""
    program = km.Program("peek", kernels={"writer": cells / "peek.cpp"})
    run = session.load(program)
    handle = run.submit(1, group=(core, 1), args=[address], result=True)
    event = run.wait(handle)
    run.stop()
    return event.result
