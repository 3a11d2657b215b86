"""Kernels and awkward inputs, whose results on ttsim record_ttsim.py records."""

import hashlib

import numpy as np
from compute import recordings, sfpi_cases

from support.tiles import Kernel

B, F, P = "bfloat16", "float32", "bfp8_b"
WIDE = {"fp32_dest_acc_en": True}
WHOLE = WIDE | {"unpack_to_dest_mode": {0: "UnpackToDestFp32"}}
_SPECIAL = [0, 1, 2, 0.5, 255, 1.00390625, 1e-40, 1.2e-38, 1e-19, 1e19, 3.38e38, np.inf, np.nan]


def awkward(format, name):
    """Eight tiles: three of ordinary sizes, then tiny, huge, special, any bits, and sparse.

    They come from a hash, because numpy does not promise to keep its random streams.
    """
    words = np.frombuffer(hashlib.shake_128(name.encode()).digest(2 * 8 * 4096), "<u4")
    bits, choice = words.reshape(2, 8, 32, 32)
    if "int" in format:
        return bits.astype(format)
    exponents = [(124, 5), (126, 3), (115, 25), (57, 14), (183, 12), (0, 1), (0, 256), (0, 9)]
    least, spread = np.array(exponents, np.uint32).T.reshape(2, 8, 1, 1)
    tiles = (bits & 0x807FFFFF) | (least + choice % spread) << 23
    special = np.array(_SPECIAL, np.float32).view(np.uint32)
    tiles[5] = (bits[5] & 0x80000000) | special[choice[5] % len(special)]
    tiles[7] *= choice[7] >> 31
    return tiles.view(np.float32)


def _inputs_of(name):
    if name in EDGE_CASES:  # bfloat16 tiles: widely spread, finite edges, and special values
        bits = np.load(recordings.FOLDER / "edge_inputs.npy")
        return [(bits.astype(np.uint32) << 16).view(np.float32)]
    kernel = CASES[name]
    a, b = awkward(kernel.formats[0], "a"), awkward(kernel.formats[1], "b")
    return a, np.ones_like(b) if "MAX" in kernel.step else b  # ttsim's max takes only that scaler


def result_of(core, name):
    if name in sfpi_cases.BATCHES:
        return recordings.bits_of(sfpi_cases.result_of(core, name, awkward))
    return recordings.bits_of(core.run(ALL_CASES[name], *_inputs_of(name)))


def _matrix_cases(out, settings):
    def case(init, step, formats=(B, B), fidelity="HiFi4", **more):
        return Kernel(init, step, (*formats, out), settings | {"math_fidelity": fidelity}, **more)

    def twice(call):
        return f"{call}(0, 1, i, i, 0); if (i % 2) {call}(0, 1, i, j, 0)"

    yield "add", case("add_init(0, 1)", "add_tiles(0, 1, i, i, 0)")
    yield "add mixed", case("add_init(0, 1)", "add_tiles(0, 1, i, i, 0)", (P, F))
    yield "sub accumulating", case("sub_init(0, 1, true)", twice("sub_tiles"), (F, F))
    for fidelity in ("LoFi", "HiFi2", "HiFi3", "HiFi4"):
        yield f"mul {fidelity}", case("mul_init(0, 1)", twice("mul_tiles"), (F, F), fidelity)
        yield (
            f"matmul {fidelity}",
            case("matmul_init(0, 1)", twice("matmul_tiles"), (F, F), fidelity),
        )
    yield "matmul transposed", case("matmul_init(0, 1, 1)", twice("matmul_tiles"), (B, P))
    yield "sub columns", case("sub_bcast_cols_init(0, 1)", "sub_tiles_bcast_cols(0, 1, i, i, 0)")
    yield (
        "mul rows",
        case("mul_bcast_rows_init(0, 1)", "mul_tiles_bcast_rows(0, 1, i, i, 0, 4 * i)"),
    )
    yield "add scalar", case("add_bcast_scalar_init(0, 1)", "add_tiles_bcast_scalar(0, 1, i, i, 0)")
    yield "transpose", case("transpose_init(0)", "transpose_tile(0, i, 0)", (F, F))
    for op, source in (("sub", "SRCA"), ("mul", "SRCB")):
        reuse = f"<EltwiseBinaryReuseDestType::DEST_TO_{source}>"
        step = (
            "mul_init(0, 1); mul_tiles(0, 1, i, i, 0);"
            f"{op}_reuse_dest_init{reuse}(1); {op}_reuse_dest_tiles{reuse}(1, j, 0)"
        )
        yield f"{op} reusing dest", case("", step, (F, F))
    for pool in ("SUM", "MAX"):
        for dim in ("ROW", "COL", "SCALAR"):
            kind = f"<PoolType::{pool}, ReduceDim::REDUCE_{dim}>"
            step = (
                f"reduce_tile{kind}(0, 1, i, i % 3, 0); if (i % 2) reduce_tile{kind}(0, 1, j, 0, 0)"
            )
            init = f"reduce_init{kind}(0, 1, 16)"
            yield f"{pool} {dim}".lower(), case(init, step, (F, F), end="reduce_uninit()")
    pack = (
        "pack_reconfig_l1_acc(0); pack_tile<true>(0, 16, i);"
        "pack_reconfig_l1_acc(1); pack_tile<true>(1, 16, i)"
    )
    copies = "copy_tile(0, i, 0); copy_tile(1, i, 1)"
    yield "adding packer", case("copy_init(0)", copies, pack=pack, end="pack_reconfig_l1_acc(0)")


def _copy(source, out, settings, init="", step=""):
    return Kernel(
        f"copy_init(0); {init}", f"copy_tile(0, i, 0); {step}", (source, source, out), settings
    )


def _cases():
    for width, out, settings in (("16", B, {}), ("32", F, WIDE)):
        for name, kernel in _matrix_cases(out, settings):
            yield f"{name}, dest {width}", kernel
        for source, packed in ((F, B), (F, F), (F, P), (P, B)):
            yield f"{source} to {packed}, dest {width}", _copy(source, packed, settings)
        for source, packed in ((F, "bfp4_b"), ("bfp4_b", B)):
            yield f"{source} to {packed}, dest {width}", _copy(source, packed, settings)
        yield f"precise {P}, dest {width}", _copy(F, P, settings | {"bfp8_pack_precise": True})
    for pool in ("SUM", "MAX"):
        kind = f"<PoolType::{pool}, ReduceDim::REDUCE_SCALAR>"
        step = f"""copy_init(0); copy_tile(0, j, 0);
            reduce_init{kind}(0, 1, 16); reduce_tile{kind}(0, 1, i, 0, 0)"""
        yield f"{pool.lower()} scalar onto a tile", Kernel("", step, end="reduce_uninit()")
    yield "precise bfp4_b", _copy(F, "bfp4_b", WIDE | {"bfp8_pack_precise": True})
    yield (
        "matmul by bfp4_b",
        Kernel("matmul_init(0, 1)", "matmul_tiles(0, 1, i, i, 0)", (B, "bfp4_b", B)),
    )
    yield "float32 whole", _copy(F, F, WHOLE)
    yield "int32 to uint8", _copy("int32", "uint8", WIDE)
    for op in ("sub", "matmul"):
        step = f"{op}_tiles(0, 1, i, i, 0)"
        yield f"{op} uint8", Kernel(f"{op}_init(0, 1)", step, ("uint8", "uint8", "int32"), WIDE)
    for name, init, step in (
        ("exp", "exp_tile_init()", "exp_tile(0)"),
        ("fast exp", "exp_tile_init<true>()", "exp_tile<true>(0)"),
        ("fast gelu", "gelu_tile_init()", "gelu_tile(0)"),
        ("fast sigmoid", "sigmoid_tile_init<true>()", "sigmoid_tile<VectorMode::RC, true>(0)"),
        ("recip", "recip_tile_init()", "recip_tile(0)"),
        ("times a scalar", "binop_with_scalar_tile_init()", "mul_unary_tile(0, 0x3f333333)"),
        ("vector add", "add_binary_tile_init()", "copy_tile(0, j, 1); add_binary_tile(0, 1, 0)"),
    ):
        yield name, _copy(B, B, {}, init, step)


def _special_routines():
    """tt-metal's faster routines, and calls made of their halves."""
    for name, source, out, settings in (("16", B, P, {}), ("32", F, B, WIDE)):
        block = "fast_tilize_block(0, 8, 16)"
        yield (
            f"fast tilize, dest {name}",
            Kernel(
                "fast_tilize_init(0, 8, 16)",
                formats=(source, source, out),
                settings=settings,
                block=block,
                end="fast_tilize_uninit(0, 16, 8)",
            ),
        )
    for name, source, settings in (("16", P, {}), ("32", B, WIDE)):
        yield (
            f"fast untilize, dest {name}",
            Kernel(
                "fast_untilize_init<4>(0, 16)",
                formats=(source, source, B),
                settings=settings,
                block="fast_untilize_block<4>(0, 16); fast_untilize_block<4>(0, 16, 4, 4)",
                end="fast_untilize_uninit<4>(16)",
                headers="experimental/fast_untilize",
            ),
        )

    def turned(form):
        return f"transpose_dest_init{form}(); transpose_dest{form}(0);"

    both = f"if (i % 2) {{ {turned('<true>')} }} else {{ {turned('<true, false>')} }}"
    for name, format, settings, turn in (("16", B, {}, turned("")), ("32", F, WHOLE, both)):
        step = f"copy_init(0); copy_tile(0, i, 0); {turn}"
        yield (
            f"transpose in dest {name}",
            Kernel("", step, (format,) * 3, settings, headers="transpose_dest"),
        )
    yield (
        "row maxima of a block",
        Kernel(
            "reduce_block_max_row_init<2>(16)",
            "reduce_block_max_row<2>(0, 1, i % 7, 0) /* MAX */",
            end="reduce_block_max_row_uninit(0)",
            headers="reduce_custom",
        ),
    )
    low = "<MathFidelity::LoFi>"
    step = f"""if (i % 2) {{
        mm_no_mop_init_short_fidelity{low}(0, 1);
        matmul_block_no_mop_fidelity{low}(0, 1, i, j, 0, false, 1, 1, 1);
    }} else {{
        sub_bcast_cols_init_short_custom(0, 1, 2); sub_tiles_bcast_cols_custom(0, 1, i, j, 0, 2);
    }}"""
    headers = "experimental/matmul_custom experimental/sdpa_sub_custom"
    yield "attention's routines", Kernel("", step, headers=headers)
    init, step = (
        "sub_bcast_cols_compensated_init(0, 1)",
        "sub_bcast_cols_compensated(0, 1, i, 0, 1)",
    )
    yield (
        "a mean in two parts",
        Kernel(init, step, (F, F, F), WIDE, headers="experimental/layernorm"),
    )
    kind = "EltwiseBinaryType::ELWMUL, BroadcastType::ROW"
    yield (
        "a product by halves",
        Kernel(
            f"""MATH((llk_math_eltwise_binary_init<{kind}, MathFidelity::HiFi2>(0, 1)));
            UNPACK((llk_unpack_AB_init<BroadcastType::ROW>(0, 1, Transpose::Both)))""",
            f"""UNPACK((llk_unpack_AB<BroadcastType::ROW>(0, 1, i, j)));
            MATH((llk_math_eltwise_binary<{kind}, false, MathFidelity::HiFi2>(0)))""",
        ),
    )


def _edge_cases():
    for name, init, step in (
        ("exp", "exp_tile_init()", "exp_tile(0)"),
        ("fast exp", "exp_tile_init<true>()", "exp_tile<true>(0)"),
        ("relu", "relu_tile_init()", "relu_tile(0)"),
        ("sigmoid", "sigmoid_tile_init()", "sigmoid_tile(0)"),
    ):
        # relu and sigmoid are recorded through ttnn 0.77.0, which has no copy_init.
        calls = f"copy_tile_init(0); {init}", f"copy_tile(0, i, 0); {step}"
        yield f"edges of {name}, dest 16", Kernel(*calls)
        yield f"edges of {name}, dest 32", Kernel(*calls, (B, B, F), WIDE)


CASES = dict([*_cases(), *_special_routines()])  # these must agree bit for bit
EDGE_CASES = dict(_edge_cases())
ALL_CASES = CASES | EDGE_CASES | sfpi_cases.BATCHES
