// Arithmetic on the vector unit, in place, with the first column, row or value of another register.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <BroadcastType kDim>
ALWI void sfpu_bcast_init() {
    km::detail::vector_init(kDim == BroadcastType::COL ? km::abi::VectorOp::kWithColumn
                                                       : km::abi::VectorOp::kWithRow);
}
template <BroadcastType kDim, EltwiseBinaryType kType, bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_bcast(uint32_t data, uint32_t other) {
    static_assert(kDim == BroadcastType::COL || kDim == BroadcastType::ROW,
                  "sfpu_bcast repeats a column or a row");
    using enum km::abi::Combination;
    constexpr km::abi::MatrixOp kAsked = km::detail::binary_op<kType>();
    constexpr auto kHow = kAsked == km::abi::MatrixOp::kAdd   ? kAdd
                          : kAsked == km::abi::MatrixOp::kSub ? kSub
                                                              : kMul;
    constexpr auto kOp =
        kDim == BroadcastType::COL ? km::abi::VectorOp::kWithColumn : km::abi::VectorOp::kWithRow;
    km::detail::vector_call<kWide>(kOp, data, other, data, uint32_t(kHow));
}

ALWI void sfpu_bcast_col_init() { km::detail::vector_init(km::abi::VectorOp::kWithColumn); }
ALWI void sfpu_add_bcast_col_init() { sfpu_bcast_col_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_add_bcast_col(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::COL, EltwiseBinaryType::ELWADD, kWide>(data, other);
}
ALWI void sfpu_sub_bcast_col_init() { sfpu_bcast_col_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_sub_bcast_col(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::COL, EltwiseBinaryType::ELWSUB, kWide>(data, other);
}
ALWI void sfpu_mul_bcast_col_init() { sfpu_bcast_col_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_mul_bcast_col(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::COL, EltwiseBinaryType::ELWMUL, kWide>(data, other);
}

ALWI void sfpu_bcast_row_init() { km::detail::vector_init(km::abi::VectorOp::kWithRow); }
ALWI void sfpu_add_bcast_row_init() { sfpu_bcast_row_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_add_bcast_row(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::ROW, EltwiseBinaryType::ELWADD, kWide>(data, other);
}
ALWI void sfpu_sub_bcast_row_init() { sfpu_bcast_row_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_sub_bcast_row(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::ROW, EltwiseBinaryType::ELWSUB, kWide>(data, other);
}
ALWI void sfpu_mul_bcast_row_init() { sfpu_bcast_row_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_mul_bcast_row(uint32_t data, uint32_t other) {
    sfpu_bcast<BroadcastType::ROW, EltwiseBinaryType::ELWMUL, kWide>(data, other);
}

// (data - mean) * scale, after sfpu_bcast_col_init.
ALWI void sfpu_normalize_bcast_col(uint32_t data, uint32_t mean, uint32_t scale) {
    km::detail::vector_call(km::abi::VectorOp::kNormalise, data, mean, data, 0, scale);
}
ALWI void sfpu_normalize_bcast_col_two_tiles(uint32_t data, uint32_t more_data, uint32_t mean,
                                             uint32_t scale) {
    sfpu_normalize_bcast_col(data, mean, scale);
    sfpu_normalize_bcast_col(more_data, mean, scale);
}
// The residual is added to the data first.
ALWI void sfpu_residual_normalize_bcast_col(uint32_t data, uint32_t residual, uint32_t mean,
                                            uint32_t scale) {
    km::detail::vector_call(km::abi::VectorOp::kNormalise, data, mean, data, residual, scale,
                            km::abi::kVariant);
}

ALWI void sfpu_normalize_bcast_scalar_init() {
    km::detail::vector_init(km::abi::VectorOp::kNormaliseByScalars);
}
ALWI void sfpu_normalize_bcast_scalar(uint32_t data, uint32_t mean, uint32_t scale) {
    km::detail::vector_call(km::abi::VectorOp::kNormaliseByScalars, data, mean, data, 0, scale);
}

}  // namespace ckernel
