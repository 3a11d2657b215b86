import numpy as np

import komorebi as km
from komorebi.course import cells

IMAGES, ONES, OUT, HIDDEN_1, HIDDEN_2 = 0, 1, 16, 24, 25
CORES, COLUMNS, ROWS = 120, 12, 10
OWN, SHARED = 0, 1
END = [0]  # of a reader's spans


def part(tensor, number, tiles, block, cb):
    """The span of a tensor's part of that number, if each part has so many tiles."""
    return [tiles, block, tensor.address, number * tiles, cb]


def buffer(index, pages):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages)


def solve(session, images, w1, b1, w2, b2, w3, b3, out):
    """The first core of each panel reads the network, and multicasts it to the others."""
    ones = session.tensor(np.ones((32, 32)), dtype="bfloat16", layout="tile")
    constants = {ONES: ones, 2: w1, 3: b1, 4: w2, 5: b2, 6: w3, 7: b3}
    image_tiles = images.pages // CORES
    strips = out.pages // CORES
    buffers = [buffer(index, pages=tensor.pages) for index, tensor in constants.items()]
    buffers.append(buffer(IMAGES, pages=image_tiles))
    buffers.append(buffer(HIDDEN_1, pages=b1.pages))
    buffers.append(buffer(HIDDEN_2, pages=b2.pages))
    buffers.append(buffer(OUT, pages=strips))
    program = km.Program(
        "digits",
        kernels={
            "reader": cells / "sharing_reader.cpp",
            "compute": cells / "compute.cpp",
            "writer": cells / "writer.cpp",
        },
        buffers=buffers,
        compile_args={"reader": images.accessor_args(), "writer": out.accessor_args()},
        semaphores=[0, 0],
    )
    network = []
    for index, tensor in constants.items():
        network += [*part(tensor, 0, tiles=tensor.pages, block=tensor.pages, cb=index), SHARED]
    nocs = session.nocs()
    places, panels = nocs.noc_xy, nocs.panels

    def arguments(core):
        row, column = divmod(core, COLUMNS)
        left, right = panels[0] if column <= panels[0][1] else panels[1]
        is_sender = int(row == 0 and column == left)
        receivers = (right - left + 1) * ROWS - 1
        x0, y0 = places[left, 0]
        x1, y1 = places[right, ROWS - 1]
        reads = [is_sender, receivers, x0, y0, x1, y1, *network]
        reads += [*part(images, core, tiles=image_tiles, block=2, cb=IMAGES), OWN]
        writes = part(out, core, tiles=strips, block=1, cb=OUT)
        return {"reader": reads + END, "compute": [strips], "writer": writes}

    session.launch(program, cores=CORES, args=arguments)
