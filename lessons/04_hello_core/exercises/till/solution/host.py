import komorebi as km
from komorebi.course import cells


def ring_up(session, address, sales):
    """Send a command for each (core, amount) in `sales`."""
    kernels = {"reader": cells / "reader.cpp", "writer": cells / "writer.cpp"}
    run = session.load(km.Program("tills", kernels=kernels))
    for core, amount in sales:
        run.wait(run.submit(1, group=(core, 1), args=[address, amount]))
    run.stop()
