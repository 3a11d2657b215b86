import numpy as np

import komorebi as km
from komorebi.course import cells

SPEED = 1.5
WHOLE = {"fp32_dest_acc_en": True, "unpack_to_dest_mode": "UnpackToDestFp32"}


def films(session, light, tolerances):
    smallest_first = [
        film_in(session, light, dtype="bfp8_b", settings=None),
        film_in(session, light, dtype="bfloat16", settings=None),
        film_in(session, light, dtype="float32", settings=WHOLE),
    ]
    expected = 1 - np.exp(-SPEED * light)
    chosen = []
    for tolerance in tolerances:
        for film in smallest_first:
            if np.abs(film.read() - expected).max() <= tolerance:
                chosen.append(film)
                break
    return chosen


def film_in(session, light, dtype, settings):
    scene = session.tensor(light, dtype=dtype, layout="tile")
    film = session.tensor(np.zeros(light.shape), dtype=dtype, layout="tile")
    inputs = km.Buffer(index=0, format=dtype, page_bytes=scene.page_bytes, pages=2)
    outputs = km.Buffer(index=16, format=dtype, page_bytes=film.page_bytes, pages=2)
    program = km.Program(
        "film",
        kernels=cells,
        handlers=cells / "handlers.h",
        buffers=[inputs, outputs],
        compile_args={"reader": scene.accessor_args(), "writer": film.accessor_args()},
        compute=settings,
    )
    factor = int(np.float32(-SPEED).view(np.uint32))
    run = session.load(program)
    args = [scene.address, film.address, scene.pages, factor]
    run.wait(run.submit("develop", group=(0, 1), args=args))
    run.stop()
    return film
