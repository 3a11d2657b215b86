// From a circular buffer to dest.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

// The two options together transpose each tile.
template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_init(uint32_t in, uint32_t swap_faces = 0, uint32_t transpose_faces = 0,
                    CallLine = 0) {
    km::detail::moving_init<kWide>({km::abi::MatrixOp::kCopy}, in,
                                   km::detail::transposition_of(swap_faces, transpose_faces));
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_tile(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>({km::abi::MatrixOp::kCopy}, in, tile, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_block(uint32_t in, uint32_t tile, uint32_t dest, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) copy_tile<kWide>(in, tile + i, dest + i);
}

// Only a later chip needs this between a wait and a pop.
ALWI void dummy_unpack(uint32_t /*in*/) {}

// Older spellings.
template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_tile_init(uint32_t in, CallLine = 0) {
    copy_init<kWide>(in);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_tile_to_dst_init_short(uint32_t in, uint32_t swap_faces = 0,
                                      uint32_t transpose_faces = 0, CallLine = 0) {
    copy_init<kWide>(in, swap_faces, transpose_faces);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void copy_tile_to_dst_init_short_with_dt(uint32_t old_in, uint32_t in,
                                              uint32_t swap_faces = 0) {
    reconfig_data_format_srca(old_in, in);
    copy_init<kWide>(in, swap_faces);
}
KM_REMOVED("copy_block")
ALWI void copy_block_matmul_partials(uint32_t in, uint32_t tile, uint32_t dest, uint32_t tiles) {
    copy_block(in, tile, dest, tiles);
}

}  // namespace ckernel
