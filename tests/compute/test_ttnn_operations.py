"""The compute kernels of ttnn's matmul, softmax and layer norm, unchanged, between plain movers.

tests/wheel runs the whole operations. These cases add a 32-bit dest and activations on pack.
"""

import os
from pathlib import Path

import numpy as np
import pytest

import komorebi as km
from support.tiles import bfloat16

pytestmark = pytest.mark.skipif("KM_TTNN_DIR" not in os.environ, reason="KM_TTNN_DIR is not set")
rng = np.random.default_rng(24)
B, F = "bfloat16", "float32"


def run(core, name, inputs, shape, between, words, args=(), **program):
    """Buffers are given by name. `between` has each one's format and pages."""
    wheel = Path(os.environ["KM_TTNN_DIR"], "ttnn")
    out, *_ = (one for one in ("out", "out0") if one in between)
    numbers = {name: number for number, name in enumerate([*inputs, *between])}
    result = core.tiles(np.zeros(shape), between[out])
    own = [
        km.Buffer(numbers[name], format, 4096 if format == F else 2048, pages)
        for name, (format, pages) in ((n, b) for n, b in between.items() if n != out)
    ]
    core.launch(
        wheel / "ttnn/cpp/ttnn/operations" / name,
        {numbers[name]: core.tiles(values) for name, values in inputs.items()},
        {numbers[out]: result},
        args,
        between=own,
        compile_args={"compute": [*words, {f"cb_{name}": n for name, n in numbers.items()}]},
        bindings={"compute": {f"dfb::{name}": number for name, number in numbers.items()}},
        include_paths=[wheel, wheel / "ttnn", wheel / "ttnn/cpp"],
        **program,
    )
    assert core.findings == []
    return result.read()


@pytest.mark.parametrize(
    ("switches", "partials", "settings"),
    [
        ("PACKER_L1_ACC FP32_DEST_ACC_EN PACK_RELU", F, {"fp32_dest_acc_en": True}),
        ("PACKER_L1_ACC FUSE_BIAS SFPU_ACTIVATION", B, {}),
    ],
)
def test_the_multicast_matmul(core, switches, partials, settings):
    """Two tiles by six, times six by four, in three blocks of two. A subblock is a row of tiles."""
    a, b, bias = (rng.integers(-2, 3, shape) for shape in ((64, 192), (192, 128), (32, 128)))
    blocks = np.vstack(np.hsplit(a, 3))
    inputs = {"in0": blocks, "in1": b} | ({"bias": bias} if "BIAS" in switches else {})
    words = [2, 2, 4, 2, 1, 8, 4, 3, 1, 1, 1, 4, 4, 1, 8, 0, 0, 0, 1]
    relu6 = {"activation_type": 5} | {f"activation_param{n}": 0 for n in range(3)}
    result = run(
        core,
        "matmul/device/kernels/compute/bmm_large_block_zm_fused_bias_activation.cpp",
        inputs,
        (64, 128),
        {"intermed0": (partials, 8), "out": B},
        [*words, relu6 | {"bias_ntiles": 4, "cb_in0_transposed": 9}],
        defines=dict.fromkeys(switches.split(), "1"),
        compute=settings,
    )
    expected = (a @ b + bias[0]).clip(0, 6) if "BIAS" in switches else a @ b
    assert (result == (expected.clip(0) if "RELU" in switches else expected)).all()


def test_softmax(core):
    x, ones = bfloat16(rng.normal(0, 3, (64, 128))), np.ones((32, 32))
    result = run(
        core,
        "normalization/softmax/device/kernels/attention/compute/softmax.cpp",
        {"max_scaler": ones, "sum_scaler": ones, "in0": x},
        x.shape,
        {"exps": (F, 4), "recip_sum_exps": (F, 1), "max": (F, 1), "out0": B},
        [{"in0_t": 8}],
        [{"num_rows": 2, "Ht": 2, "Wt": 4, "blk": 2, "start_ht": 0}],
        defines={"NUMERIC_STABLE": "1", "EXP_APPROX": "0"},
        compute={"fp32_dest_acc_en": True},
    )
    powers = np.exp(x - x.max(1, keepdims=True))
    np.testing.assert_allclose(result, powers / powers.sum(1, keepdims=True), rtol=0.05, atol=1e-4)


def test_layer_norm(core):
    x, other, gamma, beta = (bfloat16(rng.normal(1, 1, (rows, 128))) for rows in (64, 64, 32, 32))
    ones = np.ones((32, 32))
    pages = {"x": 4, "xmm": 4, "ex": 1, "ex2": 1, "xmm2": 4, "ex2pe": 1, "fusion": 4}
    sizes = {"Wt": 4, "block_size": 2, "W": 128, "tile_width": 32, "do_gamma": 1, "do_beta": 1}
    result = run(
        core,
        "normalization/layernorm/device/kernels/compute/layernorm.cpp",
        {"scaler": ones, "eps": ones / 1024, "gamma": gamma, "beta": beta, "in": x, "inb": other},
        x.shape,
        {name: (F, count) for name, count in pages.items()} | {"out": B},
        [sizes | {"fp32_dest_acc_en": 1, "float32_reduction": 1}],
        [{"NCHt": 2}],
        defines=dict.fromkeys(("FUSE_PRE_ADD", "FUSE_GAMMA", "FUSE_BETA"), "1"),
        compute={"fp32_dest_acc_en": True},
    )
    total = x + other
    normal = (total - total.mean(1, keepdims=True)) / np.sqrt(total.var(1, keepdims=True) + 2**-10)
    np.testing.assert_allclose(result, normal * gamma[0] + beta[0], atol=0.1)
