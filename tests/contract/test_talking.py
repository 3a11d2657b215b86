"""Reduce, broadcast, routed messages and graphs, in cases small enough for a simulator."""

import numpy as np
import pytest

from support.talking import OWNER, TREE, Histogram, multiplied, relaxed, summed


@pytest.mark.parametrize("form", [OWNER, TREE])
def test_a_reduce_on_five_cores_twice(bench, form):
    values = np.random.default_rng(1).integers(-9, 9, (5, 32, 32))
    sums, _ = summed(bench.session, values, form, "bfloat16", first=9, repeats=2)
    np.testing.assert_array_equal(sums, [values.sum(axis=0)] * 2)


def test_a_product_that_broadcasts_along_rows_and_columns(bench):
    random = np.random.default_rng(2)
    a, b = random.integers(-1, 2, (96, 160)), random.integers(-1, 2, (160, 128))
    product, _, _ = multiplied(bench.session, a, b, (5, 0, 4, 3), repeats=2)
    np.testing.assert_array_equal(product, a @ b)


@pytest.mark.parametrize(("bins", "hops"), [(10, 1), (1, 0)], ids=["spread", "through DRAM"])
def test_a_histogram_by_routed_messages(bench, bins, hops):
    keys = np.random.default_rng(3).integers(0, bins, 240)
    histogram = Histogram(bench.session, keys, bins, (0, 6), names=480, idle_cycles=1000)
    histogram.run(hops, repeats=2)
    histogram.check(repeats=2)


def test_a_graph_that_iterates_until_convergence(bench):
    distances, result = relaxed(bench.session, [99, 0, 99, 99], [1, 2, 3, 4])
    assert (distances.tolist(), result.runs) == ([1, 0, 3, 7], 3)
