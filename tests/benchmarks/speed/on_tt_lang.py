"""The peer: the same additions in TT-Lang, on its functional simulator. It models no bits."""

import jobs
import torch
from ttl.sim import ttl, ttnn


@ttl.operation(grid=(1, 1))
def add_tiles(a, b, total):
    lefts, rights, sums = (
        ttl.make_dataflow_buffer_like(tensor, shape=(1, 1), block_count=2)
        for tensor in (a, b, total)
    )
    count = a.shape[0] // 32

    @ttl.datamovement()
    def reader():
        for tile in range(count):
            with lefts.reserve() as left, rights.reserve() as right:
                first = ttl.copy(a[tile, 0], left)
                second = ttl.copy(b[tile, 0], right)
                first.wait()
                second.wait()

    @ttl.compute()
    def compute():
        for _ in range(count):
            with lefts.wait() as left, rights.wait() as right, sums.reserve() as result:
                result.store(left + right)

    @ttl.datamovement()
    def writer():
        for tile in range(count):
            with sums.wait() as result:
                ttl.copy(result, total[tile, 0]).wait()


def add(count):
    a, b, total = torch.randint(100, (3, 32 * count, 32)).to(torch.bfloat16)
    tensors = [
        ttnn.from_torch(values, dtype=ttnn.bfloat16, layout=ttnn.TILE_LAYOUT)
        for values in (a, b, total)
    ]
    seconds = jobs.median_seconds(lambda: add_tiles(*tensors), 3)
    assert (ttnn.to_torch(tensors[2]) == a + b).all()
    return seconds


if __name__ == "__main__":
    jobs.answer(globals())
