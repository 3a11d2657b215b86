// Sums and maxima of a tile's rows, its columns, or all of it. An average is a sum whose scaler
// tile holds 1/n.
#pragma once

#include "api/compute/common.h"
#include "tensor_shape.h"

namespace ckernel {

// Until reduce_uninit, the packer zeroes everything but the results' places.
template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_init(uint32_t /*in*/, uint32_t /*scaler*/, uint32_t /*out*/, CallLine = 0) {
    constexpr km::abi::Operation operation = km::detail::reduction<kType, kDim>();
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
    km::detail::matrix_op<kWide>(km::detail::reduction<kType, kDim>(), in, scaler, tile,
                                 scaler_tile, dest);
}

template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block(uint32_t in, uint32_t scaler, uint32_t tile, uint32_t scaler_tile,
                       uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i)
        reduce_tile<kType, kDim, kWide>(in, scaler, tile + i, scaler_tile, dest + i);
}

// Math's part alone, for tiles that unpack has been given by a call of its own.
template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_tile_math(uint32_t dest, const TensorShape& shape) {
    km::detail::expect_whole_tile(shape);
    km::detail::operate<kWide>(km::detail::reduction<kType, kDim>(), dest);
}
template <PoolType kType, ReduceDim kDim, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_tile_math(uint32_t dest, uint32_t faces = 4) {
    reduce_tile_math<kType, kDim, kWide>(dest, tensor_shape_from_num_faces(16, faces));
}

}  // namespace ckernel
