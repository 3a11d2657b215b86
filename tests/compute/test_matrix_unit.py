"""The matrix unit against numpy. The bounds are those of book/reference/numbers.md."""

import numpy as np
import pytest

from support.tiles import Kernel, bfloat16

B, F = "bfloat16", "float32"
rng = np.random.default_rng(7)
A, C = bfloat16(rng.standard_normal((2, 8, 32, 32))).astype(np.float64)
SMALL_A, SMALL_C = rng.integers(-3, 4, (2, 8, 32, 32))
OPERATORS = {"add": np.add, "sub": np.subtract, "mul": np.multiply}


def kernel(init, step, wide, fidelity="HiFi4", **more):
    settings = {"fp32_dest_acc_en": wide, "math_fidelity": fidelity}
    return Kernel(init, step, (B, B, F if wide else B), settings, **more)


@pytest.mark.parametrize(("wide", "bound"), [(False, 2**-7), (True, 2**-11)])
@pytest.mark.parametrize("op", ["add", "sub"])
def test_a_sum_is_near_its_larger_operand(core, op, wide, bound):
    result = core.run(kernel(f"{op}_init(0, 1)", f"{op}_tiles(0, 1, i, i, 0)", wide), A, C).read()
    assert (abs(result - OPERATORS[op](A, C)) <= bound * np.maximum(abs(A), abs(C))).all()


@pytest.mark.parametrize(
    ("fidelity", "wide", "least", "bound"),
    [
        ("LoFi", True, 2**-5, 2**-4 + 2**-7),
        ("HiFi2", True, 2**-8, 2**-7),
        ("HiFi3", True, 2**-13, 2**-11),
        ("HiFi4", True, 0, 0),
        ("HiFi4", False, 2**-8, 2**-6),
    ],
)
def test_each_fidelity_has_its_error_in_a_product(core, fidelity, wide, least, bound):
    result = core.run(kernel("mul_init(0, 1)", "mul_tiles(0, 1, i, i, 0)", wide, fidelity), A, C)
    assert least <= abs(result.read() / (A * C) - 1).max() <= bound


@pytest.mark.parametrize(
    ("fidelity", "wide", "bound"),
    [
        ("LoFi", True, 0.03),
        ("HiFi2", True, 0.005),
        ("HiFi3", True, 4e-4),
        ("HiFi4", True, 4e-4),
        ("HiFi4", False, 0.005),
    ],
)
def test_each_fidelity_has_its_error_in_a_matmul(core, fidelity, wide, bound):
    step = "matmul_tiles(0, 1, i, i, 0)"
    result = core.run(kernel("matmul_init(0, 1)", step, wide, fidelity), A, C).read()
    assert bound / 2 < np.linalg.norm(result - A @ C) / np.linalg.norm(A @ C) < bound


def test_a_matmul_adds_to_dest_and_can_transpose(core):
    step = "matmul_tiles(0, 1, i, i, 0); matmul_tiles(0, 1, j, i, 0)"
    result = core.run(kernel("matmul_init(0, 1, true)", step, True), SMALL_A, SMALL_C).read()
    assert (result == (SMALL_A + np.roll(SMALL_A, -1, 0)) @ SMALL_C.mT).all()


def test_a_block_of_products(core):
    block = """tile_regs_acquire();
        for (uint32_t k = 0; k < 2; ++k) matmul_block(0, 1, k, 2 * k, 0, false, 2, 4, 2);
        tile_regs_commit(); tile_regs_wait(); pack_block(0, 16, 8); tile_regs_release()"""
    made = Kernel("matmul_block_init(0, 1, false, 2, 4, 2)", block=block)
    left, right = rng.integers(-2, 3, (128, 64)), rng.integers(-2, 3, (128, 64))
    assert (core.run(made, left, right).read() == left @ right[:64]).all()


@pytest.mark.parametrize(
    ("op", "part", "repeated"),
    [
        ("add", "rows", np.s_[:, :1]),
        ("sub", "cols", np.s_[..., :1]),
        ("mul", "scalar", np.s_[:, :1, :1]),
    ],
)
def test_broadcasts(core, op, part, repeated):
    made = Kernel(f"{op}_bcast_{part}_init(0, 1)", f"{op}_tiles_bcast_{part}(0, 1, i, i, 0)")
    assert (
        core.run(made, SMALL_A, SMALL_C).read() == OPERATORS[op](SMALL_A, SMALL_C[repeated])
    ).all()


@pytest.mark.parametrize(("part", "repeated"), [("ROW", np.s_[:, :1]), ("COL", np.s_[..., :1])])
def test_a_copy_with_a_broadcast(core, part, repeated):
    kind = f"<BroadcastType::{part}>"
    made = Kernel(f"unary_bcast_init{kind}(0)", f"unary_bcast{kind}(0, i, 0)")
    assert (core.run(made, A).read() == A[repeated]).all()


def test_a_product_adds_to_dest_but_a_sum_only_if_asked(core):
    step = """add_init(0, 1); add_tiles(0, 1, j, j, 0); add_tiles(0, 1, i, i, 0);
        mul_init(0, 1); mul_tiles(0, 1, i, i, 0);
        sub_init(0, 1, true); sub_tiles(0, 1, i, i, 0)"""
    assert (core.run(Kernel("", step), SMALL_A, SMALL_C).read() == SMALL_A * (2 + SMALL_C)).all()


@pytest.mark.parametrize(
    ("dim", "axes", "place"),
    [("ROW", 2, np.s_[:, :, 0]), ("COL", 1, np.s_[:, 0]), ("SCALAR", (1, 2), np.s_[:, 0, 0])],
)
@pytest.mark.parametrize("pool", ["SUM", "AVG", "MAX"])
def test_reductions_fold_two_tiles_and_leave_the_rest_zero(core, pool, dim, axes, place):
    kind = f"<PoolType::{pool}, ReduceDim::REDUCE_{dim}>"
    step = f"reduce_tile{kind}(0, 1, i, 0, 0); reduce_tile{kind}(0, 1, j, 0, 0)"
    made = kernel(f"reduce_init{kind}(0, 1, 16)", step, True, end="reduce_uninit()")
    values = bfloat16(-abs(A)) if pool == "MAX" else SMALL_A
    scaler = np.zeros_like(A)
    scaler[:, [0, 16]] = 1 / 32 if pool == "AVG" else 1  # the first row of each face is enough
    each = {"SUM": np.sum, "AVG": np.mean, "MAX": np.max}[pool](values, axes)
    expected = np.zeros_like(A)
    expected[place] = (np.maximum if pool == "MAX" else np.add)(each, np.roll(each, -1, 0))
    assert (core.run(made, values, scaler).read() == expected).all()


def test_a_maximum_takes_only_the_scalers_power_of_two(core):
    kind = "<PoolType::MAX, ReduceDim::REDUCE_COL>"
    made = Kernel(f"reduce_init{kind}(0, 1, 16)", f"reduce_tile{kind}(0, 1, i, 0, 0)")
    assert (core.run(made, A, np.full_like(A, 5)).read()[:, 0] == 4 * A.max(1)).all()


@pytest.mark.parametrize("format", ["bfloat16", "int32", "uint32", "uint16", "uint8"])
def test_copy_and_transpose_keep_every_bit(core, format):
    limits = np.iinfo("int8" if format == B else format)
    values = rng.integers(limits.min, limits.max, (8, 32, 32), endpoint=True)
    step = """if (i % 2) { transpose_init(0); transpose_tile(0, i, 0); }
        else { copy_init(0); copy_tile(0, i, 0); }"""
    result = core.run(Kernel("", step, (format,) * 3), values).read()
    assert (result[::2] == values[::2]).all()
    assert (result[1::2] == values[1::2].mT).all()


def as_tiles(rows):
    """The tiles whose pages hold the bytes of these row-major values."""
    return rows.reshape(-1, 2, 2, 16, 16).transpose(0, 1, 3, 2, 4).reshape(-1, 32, 32)


def test_tilize(core):
    rows = A.reshape(64, 128)
    block = "tilize_block(0, 4, 16); tilize_block(0, 4, 16, 4, 4)"
    made = Kernel("tilize_init(0, 4, 16)", block=block, end="tilize_uninit(0, 16)")
    expected = rows.reshape(2, 32, 4, 32).transpose(0, 2, 1, 3).reshape(8, 32, 32)
    assert (core.run(made, as_tiles(rows)).read() == expected).all()


@pytest.mark.parametrize(
    ("init", "block", "end"),
    [
        (
            "pack_untilize_init<8>(0, 16)",
            "pack_untilize_block<8>(0, 1, 16)",
            "pack_untilize_uninit(16)",
        ),
        ("untilize_init(0)", "untilize_block<2>(0, 8, 16)", "untilize_uninit(0)"),
    ],
)
def test_untilize(core, init, block, end):
    result = core.run(Kernel(init, block=block, end=end), A).read()
    assert (result == as_tiles(np.hstack(A))).all()


def test_bfp8_is_near_the_largest_of_each_sixteen(core):
    made = Kernel("copy_init(0)", "copy_tile(0, i, 0)", (B, B, "bfp8_b"))
    error = abs(core.run(made, A).read() - A).reshape(-1, 16)
    assert (error.max(1) <= 2**-6 * abs(A).reshape(-1, 16).max(1)).all()


def test_the_packer_can_apply_a_relu(core):
    made = Kernel(
        "copy_init(0); pack_relu_config(ReluConfig::max_threshold(0x3fc0))", "copy_tile(0, i, 0)"
    )
    assert (core.run(made, A).read() == A.clip(0, 1.5)).all()


def test_older_spellings(core):
    step = """mm_init(0, 1, 16); matmul_tiles(0, 1, i, i, 0);
        binary_op_init_common(0, 1, 16); add_tiles_init(0, 1, true); add_tiles(0, 1, i, i, 0);
        copy_tile_to_dst_init_short(1); copy_tile(1, i, 1)"""
    block = f"""for (uint32_t i = 0; i < 8; ++i) {{
        acquire_dst(); {step}; pack_tile(0, 16); release_dst();
    }}"""
    result = core.run(Kernel("", block=block), SMALL_A, SMALL_C, checks="warn").read()
    assert (result == SMALL_A @ SMALL_C + SMALL_A + SMALL_C).all()
    assert {finding.rule for finding in core.findings} == {"removed-call"}
