// Subtracts a row's mean in two parts, so that a large mean does not round the difference away.
// The mean's tile has an anchor in column 0, and the anchor less the mean in column 16.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kCorrection{
    .op = km::abi::MatrixOp::kCopy, .axis = km::abi::Axis::kColumn, .variant = true};

}  // namespace detail

ALWI void sub_bcast_cols_compensated_init(uint32_t /*in*/, uint32_t /*mean*/, CallLine = 0) {
    km::detail::matrix_init(detail::kCorrection);
}

ALWI void sub_bcast_cols_compensated(uint32_t in, uint32_t mean, uint32_t first, uint32_t dest,
                                     uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) {
        km::detail::matrix_op(detail::kCorrection, mean, km::abi::kNoBuffer, 0, 0, dest + i,
                              FACE_C_DIM);
    }
    constexpr km::abi::Operation kLessAnchor{km::abi::MatrixOp::kSub, km::abi::Axis::kColumn};
    km::detail::matrix_init(kLessAnchor, true);
    for (uint32_t i = 0; i < tiles; ++i) {
        km::detail::matrix_op(kLessAnchor, in, mean, first + i, 0, dest + i);
    }
    sub_bcast_cols_compensated_init(in, mean);
}

}  // namespace ckernel
