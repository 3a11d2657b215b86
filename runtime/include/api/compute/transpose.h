// Transposing a tile on its way to dest.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void transpose_init(uint32_t in, CallLine = 0) {
    km::detail::moving_init<kWide>({km::abi::MatrixOp::kTranspose}, in, km::detail::kTransposed);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void transpose_tile(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>({km::abi::MatrixOp::kTranspose}, in, tile, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void transpose_block(uint32_t in, uint32_t tile, uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) transpose_tile<kWide>(in, tile + i, dest + i);
}

}  // namespace ckernel
