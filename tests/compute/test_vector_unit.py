"""The vector unit against numpy. The bounds are those of book/reference/numbers.md."""

import math

import numpy as np
import pytest

import komorebi as km
from support.tiles import Kernel, bfloat16

B, F = "bfloat16", "float32"
WHOLE = {"fp32_dest_acc_en": True, "unpack_to_dest_mode": "UnpackToDestFp32"}
rng = np.random.default_rng(3)

# Every bfloat16 from 2^-60 to 2^60, of either sign.
_PATTERNS = (np.arange(1 << 16, dtype=np.uint32) << 16).view(np.float32)
_EXPONENTS = np.arange(1 << 16) >> 7 & 0xFF
SWEEP = _PATTERNS[(_EXPONENTS >= 67) & (_EXPONENTS < 187)].reshape(-1, 32, 32)


def apply(core, init, step, values, other=None, wide=False, **settings):
    made = Kernel(
        f"copy_init(0); {init}",
        f"copy_tile(0, i, 0); copy_tile(1, i, 1); {step}",
        (F if wide else B,) * 3,
        (WHOLE if wide else {}) | settings,
    )
    return core.run(made, values, other).read().astype(np.float64)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return x * np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2


ALL, POSITIVE, MODERATE = (-np.inf, np.inf), (0, np.inf), (-80, 80)
# The call, its template arguments, the function, where it holds, and the relative error's bound
# with a 16-bit dest.
FUNCTIONS = [
    ("exp", "", np.exp, MODERATE, 2**-7),
    ("log", "", np.log, POSITIVE, 2**-8),
    ("recip", "", np.reciprocal, ALL, 2**-8),
    ("sqrt", "", np.sqrt, POSITIVE, 2**-8),
    ("rsqrt", "", lambda x: x**-0.5, POSITIVE, 2**-8),
    ("gelu", "<false>", gelu, (-5.5, np.inf), 2**-8),
    ("sigmoid", "", sigmoid, MODERATE, 2**-7),
    ("silu", "", lambda x: x * sigmoid(x), MODERATE, 2**-7),
    ("tanh", "", np.tanh, ALL, 2**-8),
    ("square", "", np.square, ALL, 2**-8),
]


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize(("name", "form", "function", "domain", "bound"), FUNCTIONS)
def test_functions_keep_their_bounds(core, name, form, function, domain, bound, wide):
    values = SWEEP * (rng.uniform(1, 1.01, SWEEP.shape).astype(np.float32) if wide else 1)
    result = apply(core, f"{name}_tile_init{form}()", f"{name}_tile{form}(0)", values, wide=wide)
    inside = (values > domain[0]) & (values < domain[1])
    expected = function(values[inside].astype(np.float64))
    assert (abs(result[inside] - expected) <= (2**-22 if wide else bound) * abs(expected)).all()


@pytest.mark.parametrize(
    ("init", "step", "function", "domain", "relative", "absolute"),
    [
        ("exp_tile_init<true>()", "exp_tile<true>(0)", np.exp, MODERATE, 0.04, 0),
        ("recip_tile_init()", "recip_tile(0)", np.reciprocal, ALL, 2**-7, 0),
        ("sqrt_tile_init()", "sqrt_tile(0)", np.sqrt, POSITIVE, 0.005, 0),
        ("rsqrt_tile_init()", "rsqrt_tile(0)", lambda x: x**-0.5, POSITIVE, 0.005, 0),
        ("gelu_tile_init()", "gelu_tile(0)", gelu, ALL, 0, 0.03),
        ("tanh_tile_init<true>()", "tanh_tile<true>(0)", np.tanh, ALL, 0, 0.03),
        (
            "sigmoid_tile_init<true>()",
            "sigmoid_tile<VectorMode::RC, true>(0)",
            sigmoid,
            MODERATE,
            0,
            0.12,
        ),
    ],
)
def test_approximate_forms_are_coarse_within_bounds(
    core, init, step, function, domain, relative, absolute
):
    result = apply(core, init, step, SWEEP, math_approx_mode=True)
    inside = (domain[0] < SWEEP) & (domain[1] > SWEEP)
    expected = function(SWEEP[inside].astype(np.float64))
    share = abs(result[inside] - expected) / (relative * abs(expected) + absolute)
    assert 0.5 < share.max() <= 1


def bits(number):
    return hex(np.float32(number).view(np.uint32))


def nearest_even(values):
    words = np.asarray(values, np.float32).view(np.uint32)
    return bfloat16((words + 0x7FFF + (words >> 16 & 1)).view(np.float32))


SCALAR = np.float32(0.7)
EVEN = "<DstRoundingMode::NearestEven>"
# The init, the call, its float32 result, and how that goes to a 16-bit dest.
ARITHMETIC = [
    ("abs", "abs_tile(0)", lambda a, b: abs(a), bfloat16),
    ("negative", "negative_tile(0)", lambda a, b: -a, bfloat16),
    ("relu", "relu_tile(0)", lambda a, b: a.clip(0), bfloat16),
    ("relu_min", f"relu_min_tile(0, {bits(SCALAR)})", lambda a, b: a.clip(SCALAR), bfloat16),
    ("relu_max", f"relu_max_tile(0, {bits(SCALAR)})", lambda a, b: a.clip(0, SCALAR), bfloat16),
    (
        "leaky_relu",
        f"leaky_relu_tile(0, {bits(SCALAR)})",
        lambda a, b: np.maximum(a, a * SCALAR),
        bfloat16,
    ),
    ("fill", "fill_tile(0, 0.7f)", lambda a, b: np.full_like(a, SCALAR), bfloat16),
    ("unary_max", f"unary_max_tile(0, {bits(SCALAR)})", lambda a, b: a.clip(SCALAR), bfloat16),
    (
        "unary_min",
        f"unary_min_tile(0, {bits(SCALAR)})",
        lambda a, b: a.clip(None, SCALAR),
        bfloat16,
    ),
    ("binop_with_scalar", f"add_unary_tile(0, {bits(SCALAR)})", lambda a, b: a + SCALAR, bfloat16),
    ("binop_with_scalar", f"sub_unary_tile(0, {bits(SCALAR)})", lambda a, b: a - SCALAR, bfloat16),
    ("binop_with_scalar", f"div_unary_tile(0, {bits(SCALAR)})", lambda a, b: a * SCALAR, bfloat16),
    (
        "binop_with_scalar",
        f"rsub_unary_tile(0, {bits(SCALAR)})",
        lambda a, b: SCALAR - a,
        nearest_even,
    ),
    ("add_binary", "add_binary_tile(0, 1, 0)", np.add, bfloat16),
    ("add_binary", f"add_binary_tile{EVEN}(0, 1, 0)", np.add, nearest_even),
    ("sub_binary", "sub_binary_tile(0, 1, 0)", np.subtract, bfloat16),
    ("rsub_binary", "rsub_binary_tile(0, 1, 0)", lambda a, b: b - a, bfloat16),
    ("mul_binary", "mul_binary_tile(1, 0, 0)", np.multiply, nearest_even),
    ("div_binary", "div_binary_tile(0, 1, 0)", np.divide, nearest_even),
    ("binary_max", "binary_max_tile(0, 1, 0)", np.maximum, bfloat16),
    ("binary_min", "binary_min_tile(0, 1, 0)", np.minimum, bfloat16),
]


@pytest.mark.parametrize("wide", [False, True])
def test_arithmetic_is_float32s(core, wide):
    values = rng.standard_normal((2, len(ARITHMETIC), 32, 32), np.float32)
    a, b = values if wide else bfloat16(values)
    step = "".join(
        f"if (i == {i}) {{ {init}_tile_init(); {call}; }}\n"
        for i, (init, call, _, _) in enumerate(ARITHMETIC)
    )
    result = apply(core, "", step, a, b, wide)
    for i, (_, call, function, narrowed) in enumerate(ARITHMETIC):
        expected = function(a[i], b[i])
        assert (result[i] == (expected if wide else narrowed(expected))).all(), call


@pytest.mark.parametrize(
    ("format", "name"), [("int32", "Int32"), ("uint32", "UInt32"), ("uint16", "UInt16")]
)
def test_integers_wrap_around(core, format, name):
    a, b = rng.integers(0, 1 << 32, (2, 2, 32, 32)).astype(format)
    kind = f"<DataFormat::{name}>"
    step = f"""copy_tile(0, i, 0); copy_tile(1, i, 1);
        copy_dest_values_init(); copy_dest_values{kind}(0, 2);
        mul_int_tile_init{kind}(); mul_int_tile{kind}(0, 1, 0);
        add_int_tile_init(); add_int_tile{kind}(0, 2, 0);
        fill_tile_init(); fill_tile_int{kind}(1, 12345);
        sub_int_tile_init(); sub_int_tile{kind}(0, 1, 0)"""
    made = Kernel("copy_init(0)", step, (format,) * 3, {"fp32_dest_acc_en": format != "uint16"})
    assert (core.run(made, a, b).read() == a * b + a - 12345).all()


def test_a_vector_mode_leaves_the_other_faces(core):
    fours = np.full((32, 32), 4)
    result = apply(core, "recip_tile_init()", "recip_tile(0, VectorMode::C)", fours)
    assert (result == np.tile([0.25] * 16 + [4] * 16, (32, 1))).all()


@pytest.mark.parametrize(
    "call",
    [
        "reduce_init<PoolType::MIN, ReduceDim::REDUCE_ROW>(0, 1, 16)",
        "exp_tile<true, false, InputClamping::None, 4>(0)",
        "copy_tile<true>(0, 0, 0)",
        "pack_untilize_dest_init<1, 1, true, 16>(16)",
        "tiled_prod_tile(0)",
        "unpack_tilizeA_B_uninit(0)",
    ],
)
def test_what_is_not_modelled_does_not_compile(core, call):
    with pytest.raises(km.ProgramError, match="not on the virtual card") as caught:
        core.run(Kernel(call), np.zeros((32, 32)))
    assert "compute.cpp:" in str(caught.value)
