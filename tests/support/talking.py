"""Whole programs in which cores talk to each other, for tests and benchmarks on either card."""

from functools import partial
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi import layout
from komorebi.engines.graph import Graph

KERNELS = Path(__file__).parents[1] / "talking" / "kernels"
SEEDS = (None, 1, 2, 3)
OWNER, TREE = 0, 1
TIMEOUT = 300


def sum_program(tiles, slots=7):
    pages = {0: 1, 1: slots, 16: 1}
    return km.Program(
        "sum",
        KERNELS / "sum",
        [km.Buffer(index, tiles.dtype, tiles.page_bytes, count) for index, count in pages.items()],
        compile_args={"movement": tiles.accessor_args()},
        compute={"fp32_dest_acc_en": tiles.dtype == "float32"},
        defines={"SLOTS": slots},
    )


def summed(session, values, form, dtype="float32", first=0, repeats=1, slots=7, **options):
    """Each repeat's sum of the tiles `values[rank]`, and each command's event."""
    tiles = session.tensor(values, dtype, "tile")
    sums = session.tensor(np.zeros((repeats, 32, 32)), dtype, "tile")
    run = session.load(sum_program(tiles, slots), **options)
    handles = [
        run.submit(1, (first, len(values)), [tiles.address, sums.address, form, page], True)
        for page in range(repeats)
    ]
    events = run.wait(handles, TIMEOUT)
    run.stop(TIMEOUT)
    assert run.findings == []
    return sums.read(), events


def multiplied(session, a, b, rect, window=2, repeats=1, **options):
    """a @ b on the cores of `rect`, the run, and each command's event."""
    x0, y0, columns, rows = rect
    share = (a.shape[0] // 32 // rows, b.shape[1] // 32 // columns)
    left, right = (session.tensor(matrix, "bfloat16", "tile") for matrix in (a, b))
    product = session.tensor(np.zeros((a.shape[0], b.shape[1])), "bfloat16", "tile")
    first = y0 * 12 + x0
    group = layout.Group(first, (rows - 1) * 12 + columns)
    plan = partial(layout.broadcast_plan, session, group=group, rect=rect, window=window)
    along_rows = plan(along="row", cb=0, pages=share[0])
    along_columns = plan(along="column", cb=1, pages=share[1], mover="writer")

    def args(core):
        x, y = core % 12 - x0, core // 12 - y0
        works = 0 <= x < columns and 0 <= y < rows
        place = [1, y * share[0], x * share[1]] if works else [0, 0, 0]
        return place + along_rows[core], place + along_columns[core], place

    pages = {0: window * share[0], 1: window * share[1], 16: share[0] * share[1]}
    program = km.Program(
        "product",
        KERNELS / "product",
        [km.Buffer(index, "bfloat16", 2048, count) for index, count in pages.items()],
        args,
        compile_args={"movement": left.accessor_args()},
        compute={"fp32_dest_acc_en": True},
        defines={"ROWS": share[0], "COLUMNS": share[1], "WINDOW": window},
    )
    run = session.load(program, **options)
    words = [left.address, right.address, product.address, a.shape[1] // 32, b.shape[1] // 32]
    events = run.wait(
        [run.submit(1, group, words, exclusive=True) for _ in range(repeats)], TIMEOUT
    )
    run.stop(TIMEOUT)
    assert run.findings == []
    return product.read(), run, events


class Histogram:
    """Counts keys below `bins` by routed messages, on the cores of `group`."""

    def __init__(self, session, keys, bins, /, group=(0, 120), names=None, **dynamic):
        self.session, self.bins, self.group = session, bins, group
        self.program = km.Program("histogram", KERNELS / "histogram").dynamic(1, **dynamic)
        self.ranks = group[1] - dynamic.get("counters", 2)
        self.shares = np.array_split(keys, self.ranks)
        rows = np.zeros((120, len(self.shares[0]) + 1), int)
        for rank, share in enumerate(self.shares):
            rows[group[0] + rank, : len(share) + 1] = [len(share), *share]
        widths = (-(-bins // self.ranks), (names or len(keys)) + 1)
        self.keys, self.counts, self.names = (
            session.tensor(data, "uint32", shard_grid=session.grid)
            for data in (rows, *(np.zeros((120, width), int) for width in widths))
        )

    def submit(self, run, hops=0):
        tensors = (self.keys, self.counts, self.names)
        words = [*(tensor.address for tensor in tensors), self.names.shape[1], hops]
        return run.submit(1, self.group, words, exclusive=True)

    def run(self, hops=0, repeats=1, **options):
        run = self.session.load(self.program, **options)
        events = run.wait([self.submit(run, hops) for _ in range(repeats)], TIMEOUT)
        run.stop(TIMEOUT)
        assert run.findings == []
        return events

    def check(self, repeats=1):
        """That the counts are numpy's, and that each message came exactly once in each repeat."""
        ranks = slice(self.group[0], self.group[0] + self.ranks)
        expected = np.bincount(np.concatenate(self.shares), minlength=self.bins) * repeats
        np.testing.assert_array_equal(self.counts.read()[ranks].T.ravel()[: self.bins], expected)
        came = np.concatenate([row[1 : row[0] + 1] for row in self.names.read()])
        sent = [rank << 20 | np.arange(len(share)) for rank, share in enumerate(self.shares)]
        np.testing.assert_array_equal(np.sort(came), np.repeat(np.concatenate(sent), repeats))


def relax_program():
    writer = KERNELS / "relax" / "writer.cpp"
    return km.Program("relax", {"writer": writer}, handlers=writer)


def relaxed(session, distances, costs, **options):
    """The distances along a line of cores once a graph has seen them settle, and its result."""
    rows = np.zeros((120, 16), int)
    rows[: len(costs), 0], rows[: len(costs), 8] = distances, costs
    tensor = session.tensor(rows, "uint32", shard_grid=session.grid)
    program = relax_program()

    graph = Graph(max_runs=200)
    address, cores = graph.bindings("address", "cores")
    total, before = graph.registers(2)
    step = {"group": (0, cores), "args": [address], "exclusive": True}
    relax = graph.command(program.handler("relax"), **step)
    commit = graph.command(program.handler("commit"), after=[relax], result=total, **step)
    graph.cpu(after=[commit]).sub(graph.again, total, before).mov(before, total)

    run = session.load(program, **options)
    result = run.run_hostfed(graph, {"address": tensor.address, "cores": len(costs)}, TIMEOUT)
    run.stop(TIMEOUT)
    assert run.findings == []
    return tensor.read()[: len(costs), 0], result
