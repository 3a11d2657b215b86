import komorebi as km
from komorebi.course import cells


def multiply(session, a, b, c):
    rows = a.shape[0] // 32
    inner = a.shape[1] // 32
    columns = b.shape[1] // 32
    kernels = {
        "reader": cells / "reader.cpp",
        "compute": cells / "compute.cpp",
        "writer": cells / "writer.cpp",
    }
    # TODO: two plans, three buffers, the program, and one command.
