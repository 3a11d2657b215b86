import komorebi as km
from komorebi.course import cells


def count_customers(session, visits, different, ranks, each):
    # TODO: room to remember, a dynamic program, and one command.
    program = km.Program("customers", kernels={"compute": cells / "compute.cpp"})
    session.load(program).stop()
