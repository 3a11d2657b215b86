"""CTA kernels: results, coverage and faults."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import komorebi as km
from komorebi import cta
from support.cta import example, floats, poison

PATIENCE = 600


def test_unaligned_slices_of_a_vector(bench):
    x, y, out = floats(300), floats(300, seed=1), poison(300)
    launch = example("saxpy", SPAN=37).launch(bench.session, 9, x, y, out, 2.5, timeout=PATIENCE)
    assert_array_equal(out, np.float32(2.5) * x + y)
    assert (launch.stores("out") == 1).all()
    assert launch.steps(8)[0].accesses[0].masked == 33


def test_a_tiled_product_slice_by_slice(bench):
    a, b, c = floats(5, 7), floats(7, 9), poison(5, 9)
    kernel = example("gemm", SIDE=4, DEPTH=4)
    launch = kernel.launch(bench.session, (3, 2), a, b, c, timeout=PATIENCE)
    assert_allclose(c, a @ b, atol=1e-5)
    assert launch.slices == [0, 1]
    assert (launch.loads("a") == 3).all()


def test_arithmetic_is_ieee_whatever_the_compiler(bench):
    kernel = cta.compile("""
    kernel k(x: tensor<f32>[N], out: tensor<f32>[4, N], h: tensor<f16>[N], n: tensor<i32>[N]) {
      let row = ctx.block.x
      for i in range(0, N) {
        if row == 0 { out[0, i] = x[i] / 9.0 }
        if row == 1 { out[1, i] = max(round(x[i]), -1.0) }
        if row == 2 { out[2, i] = sqrt(x[i]) * 3.0 - x[i] }
        if row == 3 { out[3, i] = exp(x[i]) + pow(2.0, sin(x[i])) }
      }
      if row == 4 { h[:] = x[:]; n[:] = (n[:] * 1103515245 + 12345) / 65536 }
    }""")
    x, out = np.float32([2.5, -7.3, np.nan, 1e-40, 5, 13, 0.1]), poison(4, 7)
    h, n = np.zeros(7, np.float16), np.arange(7, dtype=np.int32)
    hashed = np.trunc((n * 1103515245 + 12345) / 65536)
    kernel.launch(bench.session, 5, x, out, h, n, timeout=PATIENCE)
    with np.errstate(invalid="ignore"):
        assert_array_equal(out[:3], [x / 9, np.fmax(np.rint(x), -1), np.sqrt(x) * 3 - x])
    assert_allclose(out[3], np.exp(x) + 2 ** np.sin(x), rtol=1e-6)
    assert_array_equal(h, x.astype(np.float16))
    assert_array_equal(n, hashed)


def test_faults_come_from_the_running_kernel(bench):
    kernel = cta.compile("kernel k(x: tensor<i8>[N], by: i32) {\n  x[by * ctx.block.x] = 1\n}")
    for by, rule in ((0, "cta-stored-twice"), (5, "cta-out-of-range")):
        with pytest.raises(km.KernelFault, match=rf"{rule}\]\s+--> kernel:2"):
            kernel.launch(bench.session, 2, np.zeros(5, np.int8), by, timeout=PATIENCE)
