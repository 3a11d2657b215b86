import komorebi as km
from komorebi.course import cells


def look_up_all(session, baskets, prices, answers, ranks, each):
    program = km.Program("prices", kernels={"compute": cells / "compute.cpp"})
    # TODO: choose the options, and run one command.
    program.dynamic(1)
