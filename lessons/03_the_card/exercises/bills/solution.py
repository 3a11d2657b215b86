import numpy as np

import komorebi as km
from komorebi.course import cells


def costs(session, prices, amounts):
    """`prices * amounts` as a numpy array. `prices` is a tensor, and `amounts` an array."""
    rows, width = amounts.shape
    on_card = session.tensor(amounts, dtype="uint32", shard_grid=(12, 10))
    products = session.tensor(np.zeros((rows, width)), dtype="uint32", shard_grid=(12, 10))

    program = km.Program("costs", kernels={"writer": cells / "multiply.cpp"})
    run = session.load(program)
    run.wait(run.submit(1, args=[prices.address, on_card.address, products.address, width]))
    run.stop()
    return products.read()
