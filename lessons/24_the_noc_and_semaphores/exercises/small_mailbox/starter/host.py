import komorebi as km
from komorebi.course import cells


def collect(session, sets, total, count, sender, receiver):
    # TODO: the mailbox, the program's table and semaphores, and one command.
    program = km.Program("collect", kernels={"writer": cells / "writer.cpp"})
    session.load(program).stop()
