// Sums and maxima of a tile's rows, its columns, or all of it. An average is a sum whose scaler
// tile holds 1/n.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

template <PoolType kType, ReduceDim kDim>
constexpr km::abi::Operation reduction() {
    static_assert(kType != PoolType::MIN, "PoolType::MIN is not on the virtual card");
    return {kType == PoolType::MAX ? km::abi::MatrixOp::kReduceMax : km::abi::MatrixOp::kReduceSum,
            kDim == ReduceDim::REDUCE_ROW   ? km::abi::Axis::kRow
            : kDim == ReduceDim::REDUCE_COL ? km::abi::Axis::kColumn
                                            : km::abi::Axis::kScalar};
}

}  // namespace detail

// Until reduce_uninit, the packer zeroes everything but the results' places.
template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_init(uint32_t /*in*/, uint32_t /*scaler*/, uint32_t /*out*/) {
    constexpr km::abi::Operation operation = detail::reduction<kType, kDim>();
    km::detail::matrix_init<kWide>(operation);
    km::detail::on_pack(km::abi::kPackerMask, operation.axis);
}

ALWI void reduce_uninit(uint32_t /*in*/ = 0) {
    km::detail::on_pack(km::abi::kPackerMask, km::abi::Axis::kNone);
}

// Folds the tile into what `dest` already holds.
template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_tile(uint32_t in, uint32_t scaler, uint32_t tile, uint32_t scaler_tile,
                      uint32_t dest) {
    km::detail::matrix_op<kWide>(detail::reduction<kType, kDim>(), in, scaler, tile, scaler_tile,
                                 dest);
}

template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block(uint32_t in, uint32_t scaler, uint32_t tile, uint32_t scaler_tile,
                       uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i)
        reduce_tile<kType, kDim, kWide>(in, scaler, tile + i, scaler_tile, dest + i);
}

}  // namespace ckernel
