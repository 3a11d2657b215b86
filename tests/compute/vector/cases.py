"""A call of every operation of the vector unit, in batches that share their formats."""

import numpy as np
from compute.vector.batches import B, Batch, Case, F

TESTS = ("eq", "ne", "lt", "le", "gt", "ge")
FORMAT_NAMES = {
    **{B: "Float16_b", F: "Float32"},
    **{"int32": "Int32", "uint32": "UInt32", "uint16": "UInt16", "uint8": "UInt8"},
}


def bits(number):
    return hex(np.float32(number).view(np.uint32))


def call(name, *scalars, on=1, form="", init=None, **more):
    """`name`_tile, on so many registers, after `init`_tile_init. A float is passed as its bits."""
    registers = [0] if on == 1 else [*range(on), 0]
    words = [bits(one) if isinstance(one, float) else one for one in (*registers, *scalars)]
    function = name if "_tile" in name else f"{name}_tile"
    init = init or name
    init = init if "(" in init else f"{init}_tile_init()"
    case = Case(f"{init}; {function}{form}({', '.join(map(str, words))})", **more)
    return name + form * ("DataFormat" not in form), case


def each(names, *scalars, **more):
    return [call(name, *scalars, **more) for name in names.split()]


def _exact_floats(kind):
    yield from each("identity sign signbit isinf isposinf isneginf isnan isfinite")
    yield from each("hardsigmoid hardmish")
    yield from each("floor ceil trunc frac", init="rounding_op")
    yield "round", call("round", 0, init="rounding_op", domain="halves")[1]
    yield "round to decimals", call("round", 1, init="rounding_op")[1]
    for test in TESTS:
        yield call(f"{test}z", domain="halves")
        yield call(f"unary_{test}", 2.5, domain="halves")
        yield call(f"{test}_binary", on=2, domain="halves")
    for test in ("eq", "lt"):  # ttsim refuses a comparison with a constant 0
        zero = "get_arg_val<uint32_t>(0) >> 31"
        yield f"unary_{test} 0", call(f"unary_{test}", zero, domain="halves")[1]
    yield from each("prelu hardshrink softshrink heaviside", 0.7)
    yield from each("clamp hardtanh threshold", -0.7, 2.5)
    yield call("rsub", 0.7)
    yield call("power_iterative", 5)
    yield call("logical_not", form=kind, domain="halves")
    yield call("where", on=3, form=kind, domain="halves")
    yield "mask", Case("mask_tile_init(); mask_tile(0, 1)", "halves")
    yield "mask_posinf", Case("mask_tile_init(); mask_posinf_tile(0, 1)", "halves")
    yield call("isclose_binary", 0.25, 0.5, on=2, domain="halves")
    yield call("isclose_binary", 0.25, 0.5, on=2, form="<true>", domain="halves")
    yield call("nextafter_bf16_binary", on=2)
    if "32" in kind:
        yield call("nextafter_binary", on=2)


def _arithmetic(kind):
    yield call("mac", on=3, form=kind, init=f"mac_tile_init{kind}()")
    yield call("lerp", on=3, form=kind)
    yield from each("addcmul addcdiv", 0.7, on=3, form=kind)
    yield from each("fmod_binary remainder_binary", on=2)
    for name in ("fmod", "remainder"):
        yield call(name, init=f"{name}_tile_init({bits(-0.7)}, {bits(-1 / 0.7)})")
    yield call("rdiv", 0.7)
    yield call("rdiv", 7.0, form="<RoundingMode::Floor>")
    yield call("softsign")
    scale, bare = bits(0.125), "InputClamping::None"
    for name, init, step in (
        ("scaled fast exp", f"<true, {scale}>", "<true>(0)"),
        ("unclamped fast exp", f"<true, {scale}, {bare}>", f"<true, false, {bare}>(0)"),
        (
            "fast exp in one go",
            f"<true, {bits(16)}, {bare}>",
            f"<true, false, {bare}, 32>(0, VectorMode::None)",
        ),
        ("scaled exp", "", "<false, true>(0, VectorMode::RC, 0xbf00)"),
    ):
        yield name, Case(f"exp_tile_init{init}(); exp_tile{step}")


def _functions():
    yield from each("exp2 expm1 cbrt sin cos tan atan sinh cosh asinh erf erfc i0 i1")
    yield from each("asin acos atanh erfinv", domain="unit")
    yield from each("log1p acosh digamma", domain="positive")
    yield call("log_with_base", 1 / np.log(10).item(), domain="positive")
    yield call("log_with_base", 1 / np.log(2).item(), form="<false, true>", domain="positive")
    yield call("power", 1.7, domain="positive")
    yield call("rpow", 1.7)
    yield call("power_binary", on=2, domain="halves")
    yield from each("atan2_binary logaddexp_binary logaddexp2_binary", on=2)
    yield call("xlogy_binary", on=2, domain="positive")
    yield call("polygamma", 2.0, -2.0, domain="positive")
    yield call("lgamma_stirling")
    log = "copy_dest_values_init(); copy_dest_values(0, 1); log_tile_init(); log_tile(1);"
    name, case = call("lgamma_stirling_float", on=2)
    shift = f"abs_tile(0); binop_with_scalar_tile_init(); add_unary_tile(0, {bits(0.5)});"
    yield name, Case(f"abs_tile_init(); {shift} {log} {case.code}")
    yield call("lgamma_adjusted", on=3)


def _activations(kind):
    yield from each("gelu_tanh gelu_derivative tanh_derivative tanhshrink")
    yield call("gelu_tanh", form="<DST_ACCUM_MODE, true>", init="gelu_tanh_tile_init<true>()")
    for form in ("<false>", "<true>"):
        yield call("mish", form=form, init=f"mish_tile_init{form}()")
    yield call("elu", 0.7)
    yield from each("celu softcap", 2.0, 0.5)
    yield from each("selu xielu", 1.05, 0.8)
    yield call("softplus", 2.0, 0.5, 12.0)
    exp = "copy_dest_values_init(); copy_dest_values(0, 1); negative_tile_init(); negative_tile(1);"
    yield (
        "logsigmoid",
        Case(f"{exp} exp_tile_init(); exp_tile(1); {call('logsigmoid', on=2)[1].code}"),
    )
    yield call("snake_beta", on=3, form=kind)
    yield from each("clamped_silu_glu situ_glu", on=2)


_ALL = tuple(range(32))
_DOWN = {"rows": _ALL, "columns": (0, 1, 14, 17, 30)}
_TOP = {"rows": (0,), "columns": _ALL}
_LEFT = {"rows": _ALL, "columns": (0,)}
_FOUR_ROWS = {"rows": (0, 1, 2, 3), "columns": _ALL}


def _reductions(kind, domain):
    for pool in ("SUM", "AVG", "MAX", "MIN"):
        what = f"PoolType::{pool}, {kind[1:-1]}"
        init = f"sfpu_reduce_init<{what}>(); sfpu_reduce<{what}"
        yield f"{pool.lower()} of columns", Case(f"{init}>(0)", domain, **_TOP)
        if pool == "SUM" or (pool != "AVG" and "UInt16" not in kind):
            code = f"{init}, ReduceDim::REDUCE_ROW>(0, 2, 2)"
            yield f"{pool.lower()} of rows", Case(code, domain, 2, **_LEFT)


def _across(kind):
    def case(code, out=0, part=_DOWN):
        return Case(code, "plain any", out, **part)

    yield "cumsum", case("cumsum_tile_init(); cumsum_tile(1); cumsum_tile(0, false)")
    ema = f"ema_init({bits(0.75)}, {bits(0.25)}); ema_clear_previous_output()"
    yield "ema", case(f"{ema}; ema_tile(2); ema_tile(0)", 1)
    yield call("alt_complex_rotate90")
    yield from _reductions(kind, "plain any")
    for op in ("add", "sub", "mul"):
        for dim in ("col", "row"):
            name = f"sfpu_{op}_bcast_{dim}"
            yield name, Case(f"{name}_init(); {name}(0, 1)", **_DOWN)
    init = "sfpu_bcast_col_init()"
    yield "normalize", case(f"{init}; sfpu_normalize_bcast_col(0, 1, 2)")
    yield "normalize two", case(f"{init}; sfpu_normalize_bcast_col_two_tiles(0, 3, 1, 2)", 3)
    yield "normalize a sum", case(f"{init}; sfpu_residual_normalize_bcast_col(0, 3, 1, 2)")
    name = "sfpu_normalize_bcast_scalar"
    yield "normalize_by_scalars", case(f"{name}_init(); {name}(0, 1, 2)")
    if "32" in kind:
        yield "add_top_row", case(f"sfpu_add_top_row_init(); sfpu_add_top_row{kind}(0, 1, 2)", 2)


def _statistics():
    def both(name, code, part=_FOUR_ROWS):
        yield f"{name}: mean", Case(code, "plain any", 1, **part)
        yield f"{name}: variance", Case(code, "plain any", 2, **part)

    groups = {"rows": tuple(range(8)), "columns": tuple(range(16))}
    welford = """constexpr std::array<uint32_t, 0> kNone{};
        welford_init(); welford_update<0>(0, 0, kNone); welford_save_state(1, 1); welford_clear();
        welford_restore_state(1, 1); welford_update_rows<0>(3, 32, 3, 10, kNone);"""
    yield from both("welford", f"{welford} welford_finalize_to_row<0>(1, 41, kNone)")
    yield from both(
        "welford to a face", f"{welford} welford_finalize_to_face<0>(1, 0, 41, kNone)", groups
    )

    def passes(dual, keeps="false"):
        first = "two_pass_stats_update_shifted_rows<TwoPassAccumulation::ShiftedSum, TwoPassAnchor"
        return f"""two_pass_stats_init_shifted();
            {first}::Initialise, {dual}>(0, 1, 31); {first}::Reuse, {dual}>(3, 0, 9);
            two_pass_stats_finish_shifted_mean<{dual}, {keeps}>({bits(1 / 40)});
            two_pass_stats_update_rows<{dual}>(0, 1, 31);
            two_pass_stats_update_rows<{dual}>(3, 0, 9);"""

    part = bits(1 / 40)
    yield from both("two passes", f"{passes('true')} two_pass_stats_finalize_to_row(1, {part})")
    switch = "two_pass_stats_switch_group<false>"
    code = f"""{switch}(1, 0, 1); {switch}(1, 1, 0);
        two_pass_stats_finalize_to_face<false>(1, 1, {part})"""
    yield from both("two passes in groups", passes("false") + code, groups)
    code = f"""two_pass_stats_save_anchor_to_state(1); two_pass_stats_save_state(1);
        two_pass_stats_update_rows(0, 0, 8);
        two_pass_stats_combine_block(1, {bits(1 / 48)}, {bits(8)});
        two_pass_stats_restore_anchor_from_state(1);
        two_pass_stats_finalize_split_mean_to_row(1, {bits(1 / 48)})"""
    rows = {"rows": (0, 1, 16), "columns": _ALL}
    yield from both("two passes in blocks", passes("true", "true") + code, rows)
    code = f"two_pass_stats_finalize_and_combine_to_face(1, 1, {part})"
    yield from both("two passes over a tile", passes("true") + code, groups)


def _sorts():
    """Registers 2 and 3 stand in for indices. The values have many ties."""
    steps = {
        "sort": "topk_local_sort(0, 0, 5)",
        "sort upwards in halves": "topk_local_sort(0, 1, 4)",
        "sort's first phases": "topk_local_sort(0, 0, 2)",
        "sort's last step": "topk_local_sort(0, 1, 3); topk_local_sort(0, 1, 5, 5, 5, 6)",
        "smallest 32": "topk_local_sort(0, 1, 4); topk_merge<true>(0, 0, 32)",
    }
    for log_k, turn in ((2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (4, 0), (4, 1), (5, 0), (6, 0)):
        k = 2**log_k
        merge = f"topk_merge(0, {turn}, {k}); topk_rebuild(0, 1, {turn}, {k}, {log_k}, {turn % 2})"
        steps[f"top {k}, round {turn}"] = f"topk_local_sort(0, 0, {log_k - 1}); {merge}"
    part = {"rows": _ALL, "columns": (0, 17)}
    for name, code in steps.items():
        for out in (0, 2, 3):
            yield f"{name}: {out}", Case(f"topk_tile_init(); {code}", "plain halves", out, **part)


def _sorts_with_tags():
    fused = """topk_tile_init<true>(); topk_fuse_tile<true>(0);
        topk_local_sort<false, true, true>(0, 0, 5); topk_defuse_tile<true>(0, 2)"""
    ranked = """topk_tile_init<false, true>(); topk_canonicalize_negzero_values(0);
        topk_stamp_local_positions<true>(0); topk_local_sort<false, true, false, true>(0, 0, 4);
        topk_merge<false, false, true, false, true>(0, 0, 32);
        topk_rebuild<false, true, false, true>(0, 0, 0, 32, 5, 1); topk_strip_rank_tags(1)"""
    part = {"rows": _ALL, "columns": (0, 17)}
    for out in (0, 1, 2):
        yield f"fused sort: {out}", Case(fused, "plain any", out, **part)
        yield f"ranked sort: {out}", Case(ranked, "plain halves", out, **part)


def _integers(kind):
    """For any of the three formats."""
    some = {"domain": "bits", "form": kind}
    yield from each("bitwise_and bitwise_or bitwise_xor", 0x5A3C, **some)
    yield from each("left_shift right_shift", 5, **some)
    yield "right_shift too far", call("right_shift", 40, **some)[1]
    yield from each(
        "bitwise_and_binary bitwise_or_binary bitwise_xor_binary",
        on=2,
        init="binary_bitwise",
        **some,
    )
    yield call("rsub_int", on=2, **some)
    small = {"domain": "small", "form": kind}
    shifts = "binary_left_shift binary_right_shift binary_logical_right_shift"
    yield from each(shifts, on=2, init="binary_shift", **small)
    yield call("logical_not", **small)
    for test in TESTS:
        yield call(f"{test}_int", on=2, init=f"{test}_int_tile_init{kind}()", **small)
    format = kind.split("::")[1][:-1].lower()
    for name in ("relu_min", "relu_max"):
        yield call(f"{name}_tile_{format}", 5, init=name, domain="small")
    for name in ("eqz", "nez"):
        yield call(f"{name}_tile_{format}", init=name, domain="small")
    yield from _reductions(kind, "plain bits")
    if format == "uint16":
        return
    yield call("where", on=3, **small)
    for name in ("max", "min"):
        yield call(f"binary_{name}_{format}", on=2, domain="bits")
        yield call(f"unary_{name}_{format}", -5, domain="small")
    yield call(f"remainder_{format}", on=2, domain="bits")
    yield from _int32() if format == "int32" else _uint32()


def _uint32():
    yield call("identity_tile_uint32", init="identity", domain="bits")
    yield call("remainder_tile_uint32", 1000, init="remainder_tile_uint32_init()", domain="bits")


def _int32():
    for name in ("abs", "negative", "relu", *(f"{test}z" for test in TESTS[2:])):
        yield call(f"{name}_tile_int32", init=name, domain="small")
    for test in TESTS:
        yield call(f"unary_{test}_tile_int32", -2, init=f"unary_{test}", domain="small")
    yield call("signbit_tile_int32", init="signbit_tile_int32_init()", domain="small")
    yield call("clamp_tile_int32", -5, 31, init="clamp", domain="small")
    yield call("bitwise_not", domain="bits")
    yield call("rsub_unary_int32", 77, domain="bits")
    yield from each("div_int32_floor div_int32_trunc fmod_int32", on=2, domain="medium")
    yield from each("gcd lcm", on=2, domain="plain medium")
    yield "mask", Case("mask_tile_init(); mask_tile(0, 1, DataFormat::Int32)", "small")
    for name in ("col", "row"):
        code = f"sfpu_sum_int_init(); sfpu_sum_int_{name}(0)"
        yield f"sum_int_{name}", Case(code, "plain bits", rows=(0, 3, 17), columns=_ALL)
    yield "sfpu_add_int", Case("sfpu_sum_int_init(); sfpu_add_int(0)", "bits")


def _typecasts(source, targets):
    for target in targets:
        pair = ", ".join(f"uint32_t(DataFormat::{FORMAT_NAMES[one]})" for one in (source, target))
        code = f"typecast_tile_init<{pair}>(); typecast_tile<{pair}>(0)"
        for domain in ("bits", "medium") if "int" in source else ("large", "halves"):
            if target != source:
                yield f"to {target}: {domain}", Case(code, domain, target=target)


def _quantised(name, domain, scale):
    def case(init, step, target="int32"):
        code = f"fill_tile_init(); fill_tile(1, {scale}f); {init}_tile_init({bits(3)});"
        return init, Case(f"{code} {step}_tile(0, 1, 0)", domain, target=target)

    if name == "dequant":
        return [case(name, name, F)]
    return [case(name, name), case(f"{name}_uint8", name), case(*[f"{name}_int8"] * 2)]


def _batches():
    def batch(source, wide, *groups):
        cases = [case for group in groups for case in group]
        assert len(dict(cases)) == len(cases)
        return Batch(source, wide, dict(cases))

    def kind_of(format):
        return f"<DataFormat::{FORMAT_NAMES[format]}>"

    every = (B, F, "int32", "uint32", "uint16", "uint8")
    for format, wide in ((B, False), (F, True)):
        kind = kind_of(format)
        casts = _typecasts(format, every if wide else ["uint16"])
        more = _quantised("quant", "any", 9.7) if wide else []
        yield batch(format, wide, _exact_floats(kind), _arithmetic(kind), casts, more)
        yield batch(format, wide, _functions(), _activations(kind))
        yield batch(format, wide, _across(kind), _statistics(), _sorts())
    more = [
        *_quantised("requant", "medium", 0.005),
        *_quantised("dequant", "medium", 0.005),
        call("div_int32", on=2, domain="medium", target=F),
    ]
    yield batch("int32", True, _integers(kind_of("int32")), _typecasts("int32", every), more)
    yield batch("uint32", True, _integers(kind_of("uint32")), _typecasts("uint32", every))
    yield batch("uint16", False, _integers(kind_of("uint16")), _typecasts("uint16", [B]))
    yield batch("uint16", True, _typecasts("uint16", every[1:]))
    yield batch(F, True, _sorts_with_tags())
    yield batch("uint8", True, _typecasts("uint8", every))


BATCHES = list(_batches())

# ttsim 1.10.0 stops at these, as ttnn 0.81.1 builds them: nearly all compare with a constant.
_REFUSED = """
    prelu nextafter_binary nextafter_bf16_binary addcdiv fmod_binary remainder_binary remainder rdiv
    softsign expm1 asinh erfc i1 asin acos atanh erfinv log1p acosh digamma log_with_base power rpow
    power_binary atan2_binary xlogy_binary polygamma lgamma_stirling lgamma_stirling_float
    gelu_derivative mish elu celu selu snake_beta clamped_silu_glu situ_glu remainder_int32
    div_int32_floor div_int32_trunc fmod_int32 div_int32 remainder_uint32 remainder_tile_uint32
    normalize_by_scalars"""
_REFUSED_BY_WIDTH = {False: "atan", True: "exp2 logaddexp_binary logaddexp2_binary tanhshrink"}


def run_by_ttsim(batch):
    refused = f"{_REFUSED} {_REFUSED_BY_WIDTH[batch.wide]}".split()
    return [name for name in batch.cases if name.partition("<")[0] not in refused]
