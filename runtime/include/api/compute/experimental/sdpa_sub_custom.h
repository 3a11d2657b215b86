// Subtracts one tile's first column from each of several tiles.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kBlockMinusColumn{
    .op = km::abi::MatrixOp::kSub, .axis = km::abi::Axis::kColumn, .variant = true};

}  // namespace detail

ALWI void sub_bcast_cols_init_short_custom(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t /*tiles*/,
                                           CallLine = 0) {
    km::detail::matrix_init(detail::kBlockMinusColumn);
}

ALWI void sub_tiles_bcast_cols_custom(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                                      uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) {
        km::detail::matrix_op(detail::kBlockMinusColumn, in0, in1, tile0 + i, tile1, dest + i);
    }
}

}  // namespace ckernel
