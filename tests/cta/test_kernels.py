"""Whole kernels on ragged sizes against numpy: on the card, and as PTX."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support import ptx
from support.cta import KERNELS, example, floats, on_both, poison


@pytest.mark.parametrize(("span", "n"), [(16, 37), (2048, 2501), (7, 1), (7, 50)])
def test_saxpy(session, logged, span, n):
    x, y, out = floats(n), floats(n, seed=1), poison(n)
    on_both(session, example("saxpy", SPAN=span), -(-n // span), x, y, out, 2.5, extents=[n])
    assert_array_equal(out, np.float32(2.5) * x + y)
    assert logged == []


def test_saxpy_on_more_ctas_than_cores(session):
    n = 2**16 + 3
    x, y, out = floats(n), floats(n, seed=1), poison(n)
    launch = example("saxpy").launch(session, -(-n // 16), x, y, out, -1)
    assert_array_equal(out, y - x)
    assert (launch.stores("out") == 1).all()
    assert launch.slices[0].cores == 120


def test_relu(session):
    x, out = floats(203), poison(203)
    x[5] = np.nan
    on_both(session, example("relu"), 4, x, out, extents=[203])
    assert_array_equal(out, np.fmax(x, 0))


def test_blur(session):
    sharp, soft = floats(11, 19), poison(11, 19)
    launch = on_both(session, example("blur"), (3, 2), sharp, soft, extents=[11, 19])
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sharp, 1), (3, 3))
    assert_allclose(soft, windows.mean(axis=(2, 3)), atol=1e-6)
    assert launch.loads("sharp")[:2, :2].tolist() == [[4, 6], [6, 9]]


def test_gemm(session):
    a, b, c = floats(13, 21), floats(21, 10), poison(13, 10)
    launch = on_both(session, example("gemm"), (2, 2), a, b, c, extents=[13, 21, 10])
    assert_allclose(c, a @ b, atol=1e-5)
    assert (launch.loads("a") == 2).all()


def test_row_softmax(session):
    x, out = floats(6, 45) * 30 - 200, poison(6, 45)
    on_both(session, example("softmax"), 2, x, out, extents=[6, 45])
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    assert_allclose(out, powers / powers.sum(axis=1, keepdims=True), rtol=2e-6, atol=1e-38)


def test_three_dimensions(session):
    x, out = floats(3, 9, 13), poison(3, 9, 13)
    on_both(session, example("volume"), (2, 3, 2), x, out, extents=[3, 9, 13])
    z, y, _ = np.indices(x.shape)
    assert_array_equal(out, x + np.float32(100 * z + y))


def test_the_reference_example_runs():
    page = (KERNELS.parents[2] / "book" / "reference" / "cta.md").read_text("utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["out"][-1] == 99.5


def test_the_interpreter_notices_a_missing_barrier():
    kernel = example("gemm")
    a, b, c = floats(8, 16), floats(16, 8), poison(8, 8)
    ptx.Module(kernel.ptx.replace("bar.sync", "// ")).launch(1, a, b, c, *np.int32([8, 16, 8]))
    assert not np.allclose(c, a @ b, atol=1e-3)
