import komorebi as km
from komorebi.course import cells


def blinds(session, picture, width, bands):
    """Fade each band (top, bottom) of the tensor `picture`, and invert all its other rows."""
    program = km.Program(
        "blinds",
        kernels={"writer": cells / "writer.cpp"},
        handlers=cells / "handlers.h",
    )
    run = session.load(program)
    args = [picture.address, width]

    next_row = 0
    for top, bottom in bands:
        if top > next_row:
            run.submit("invert", group=(next_row, top - next_row), args=args)
        run.submit("fade", group=(top, bottom - top + 1), args=args)
        next_row = bottom + 1
    if next_row < 120:
        run.submit("invert", group=(next_row, 120 - next_row), args=args)
    run.stop()  # which lets every command complete
