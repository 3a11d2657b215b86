"""Compute kernels from an unpacked ttnn wheel, unchanged."""

import os
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif("KM_TTNN_DIR" not in os.environ, reason="KM_TTNN_DIR is not set")
rng = np.random.default_rng(11)


def run(core, name, inputs, out, shape, words, args=(), **program):
    path = Path(os.environ["KM_TTNN_DIR"], "ttnn/ttnn/cpp/ttnn", name)
    tensors = {index: core.tiles(values) for index, values in inputs.items()}
    result = core.tiles(np.zeros(shape))
    core.launch(path, tensors, {out: result}, args, compile_args={"compute": words}, **program)
    assert [finding for finding in core.findings if finding.severity == "error"] == []
    return result


def tiles(count):
    return rng.integers(-4, 5, (count, 32, 32))


def test_transpose(core):
    a = tiles(5)
    assert (
        run(core, "kernel/compute/transpose_wh.cpp", {0: a}, 16, a.shape, [5]).read() == a.mT
    ).all()


def test_a_chain_of_vector_operations(core):
    a = tiles(6)
    defines = {
        "SFPU_OP_EXP_INCLUDE": "1",
        "SFPU_OP_RECIP_INCLUDE": "1",
        "SFPU_OP_CHAIN_0": "exp_tile_init(); exp_tile(0); recip_tile_init(); recip_tile(0);",
    }
    name = "operations/examples/example/device/kernels/compute/eltwise_sfpu.cpp"
    result = run(core, name, {0: a}, 2, a.shape, [3, 2], defines=defines).read()
    np.testing.assert_allclose(result, np.exp(-a), rtol=2**-6)


def test_a_product_with_an_activation(core):
    a, b = tiles(7), tiles(7)
    defines = {
        "BINARY_OP": "mul_tiles",
        "BINARY_OP_TYPE": "EltwiseBinaryType::ELWMUL",
        "SFPU_OP_RELU_FAMILY_INCLUDE": "1",
        "PROCESS_LHS_ACTIVATIONS(i)": "",
        "PROCESS_RHS_ACTIVATIONS(i)": "",
        "PROCESS_POST_ACTIVATIONS(i)": "relu_tile_init(); relu_tile(i);",
    }
    name = "operations/eltwise/binary_ng/device/kernels/compute/eltwise_binary_no_bcast.cpp"
    result = run(core, name, {0: a, 1: b}, 2, a.shape, [1], [7], defines=defines).read()
    assert (result == (a * b).clip(0)).all()


def test_a_sum_of_blocks(core):
    a = tiles(4 * 10)
    name = "operations/experimental/ccl/all_reduce_async/device/kernels/compute/reduction.cpp"
    result = run(core, name, {0: a}, 16, (10, 32, 32), [0, 16], [1, 4, 10]).read()
    assert (result == a.reshape(4, 10, 32, 32).sum(0)).all()


def test_untilize(core):
    a = rng.integers(-99, 100, (64, 192))
    name = "operations/data_movement/untilize/codegen/kernels/compute_untilize.cpp"
    result = run(core, name, {0: a}, 16, a.shape, [2, 6, 0, 16, 4]).read_bytes()
    rows = (result.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    assert (rows.reshape(a.shape) == a).all()
