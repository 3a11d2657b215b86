// Multiplies each of several tiles by one tile's first column.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kBlockTimesColumn{
    .op = km::abi::MatrixOp::kMul, .axis = km::abi::Axis::kColumn, .variant = true};

}  // namespace detail

ALWI void mul_bcast_cols_init_short_custom(uint32_t /*in0*/, uint32_t /*in1*/, CallLine = 0) {
    km::detail::matrix_init(detail::kBlockTimesColumn);
}

ALWI void mul_tiles_bcast_cols_custom(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                                      uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) {
        km::detail::matrix_op(detail::kBlockTimesColumn, in0, in1, tile0 + i, tile1, dest + i);
    }
}

}  // namespace ckernel
