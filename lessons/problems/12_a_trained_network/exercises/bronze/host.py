import numpy as np

import komorebi as km
from komorebi.course import cells

IMAGES, ONES, OUT, HIDDEN_1, HIDDEN_2 = 0, 1, 16, 24, 25
CORES = 120
END = [0]  # of a reader's spans


def part(tensor, number, tiles, block, cb):
    """The span of a tensor's part of that number, if each part has so many tiles."""
    return [tiles, block, tensor.address, number * tiles, cb]


def buffer(index, pages):
    return km.Buffer(index=index, format="bfloat16", page_bytes=2048, pages=pages)


def solve(session, images, w1, b1, w2, b2, w3, b3, out):
    """Every core reads the whole network, and takes its own pictures through all three layers."""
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
        kernels=cells,
        buffers=buffers,
        compile_args={"reader": images.accessor_args(), "writer": out.accessor_args()},
    )
    network = []
    for index, tensor in constants.items():
        network += part(tensor, 0, tiles=tensor.pages, block=tensor.pages, cb=index)

    def arguments(core):
        reads = network + part(images, core, tiles=image_tiles, block=2, cb=IMAGES)
        writes = part(out, core, tiles=strips, block=1, cb=OUT)
        return {"reader": reads + END, "compute": [strips], "writer": writes}

    session.launch(program, cores=CORES, args=arguments)
