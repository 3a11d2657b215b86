"""A kernel's own vector code."""

import numpy as np
import pytest
from compute import recordings
from compute.exact_cases import result_of
from compute.sfpi_cases import BATCHES

from support import sfpi

NUMBERS = np.arange(1024, dtype=np.uint32).reshape(32, 32)


@pytest.mark.parametrize("name", BATCHES)
def test_the_bits_are_the_simulators(core, name):
    tiles = zip(BATCHES[name][1], result_of(core, name), recordings.load()[name], strict=True)
    differences = {case: recordings.difference(a[None], b[None]) for case, a, b in tiles}
    assert {case: text for case, text in differences.items() if text} == {}
    assert core.findings == []


def test_a_vector_is_the_even_or_the_odd_columns_of_four_rows(core):
    numbering = """inline void whole() {
        for (int i = 0; i < 32; ++i) dst_reg[i] = (vInt(vConstTileId) >> 1) + 100 * i;
    }"""
    call = "MATH((_llk_math_eltwise_unary_sfpu_params_(whole, 0, VectorMode::None)));"
    got = sfpi.run(core, numbering, NUMBERS, call, format="uint32").read()[0]
    row, column = np.indices((32, 32))
    vector = row // 16 * 16 + column // 16 * 8 + row % 16 // 4 * 2 + column % 2
    assert np.array_equal(got, 100 * vector + row % 4 * 8 + column % 16 // 2)


def test_each_way_of_calling_reaches_its_registers_and_faces(core):
    functions = """#include "llk_math_eltwise_ternary_sfpu_macros.h"
    namespace ckernel::sfpu {
    template <int kTimes> void plus(uint32_t more) {
        for (int i = 0; i < 8; ++i) { dst_reg[0] = vUInt(dst_reg[0]) + kTimes * more; ++dst_reg; }
    }
    inline void minus(uint32_t a, uint32_t b, uint32_t out) {
        for (int i = 0; i < 8; ++i) {
            dst_reg[32 * out + i] = vUInt(dst_reg[32 * a + i]) - vUInt(dst_reg[32 * b + i]);
        }
    }
    inline void sum(uint32_t a, uint32_t b, uint32_t c, uint32_t out) {
        for (int i = 0; i < 4; ++i, dst_reg += 2) {
            vInt x = dst_reg[32 * a], y = dst_reg[32 * b], z = dst_reg[32 * c];
            dst_reg[32 * out] = x + y + z + vInt(vConstIntPrgm0);
        }
    }
    template <int kValue> void sum_init() { vConstIntPrgm0 = kValue; }
    }"""
    modes = "DST_SYNC_MODE, DST_ACCUM_MODE"
    calls = f"""
    if (tile == 0) {{ MATH((SFPU_UNARY_CALL({modes}, plus, (2), 0, VectorMode::R, 5))); }}
    if (tile == 1) {{
        MATH((SFPU_UNARY_CALL({modes}, plus, (1), 2, VectorMode::C, 7)));
        MATH((SFPU_BINARY_CALL_NO_TEMPLATE_ARGS({modes}, minus, 2, 1, 0, VectorMode::RC)));
    }}
    if (tile == 2) {{
        MATH((SFPU_TERNARY_INIT_FN(unused, sfpu::sum_init, (9))));
        MATH((_llk_math_eltwise_ternary_sfpu_params_(sfpu::sum, 0, 1, 2, 0)));
    }}"""
    values = [NUMBERS, 2 * NUMBERS, 5 * NUMBERS]
    got = sfpi.run(core, functions, values, calls, 3, "uint32").read()
    row, column = np.indices((32, 32))
    assert np.array_equal(got[0], NUMBERS + 10 * (row < 16))
    assert np.array_equal(got[1], 3 * NUMBERS + 7 * (column < 16))
    assert np.array_equal(got[2], np.where(column % 2, NUMBERS, 8 * NUMBERS + 9))
    assert core.findings == []
