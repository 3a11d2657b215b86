import komorebi as km
from komorebi.course import cells


def look_up_all(session, baskets, prices, answers, ranks, each):
    program = km.Program("prices", kernels={"compute": cells / "compute.cpp"})
    room = 64  # for messages, in the crowded core's L1
    quota = room // ranks
    program.dynamic(1, max_live=118 * quota, idle_cycles=2000)
    args = [baskets.address, prices.address, answers.address, each]
    run = session.load(program)
    run.wait(run.submit(1, group=(0, ranks + 2), args=args, exclusive=True))
    run.stop()
