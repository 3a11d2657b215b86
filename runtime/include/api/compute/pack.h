// From dest to a circular buffer.
#pragma once

#include "komorebi/virtual/compute.h"

namespace ckernel {

ALWI void pack_init(uint32_t /*out*/, CallLine = 0) {
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kTiles);
}

// Fills the reserved pages in order. `page` counts only with kOutOfOrder.
template <bool kOutOfOrder = false, bool kWide = DST_ACCUM_MODE>
ALWI void pack_tile(uint32_t dest, uint32_t out, uint32_t page = 0) {
    km::detail::expect_dest<kWide>();
    km::detail::on_pack(km::abi::kPack, km::abi::PackerMode::kTiles, dest, out,
                        kOutOfOrder ? page : km::abi::kNextPage);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void pack_block(uint32_t first_dest, uint32_t out, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) pack_tile<false, kWide>(first_dest + i, out);
}

// Only a later chip needs this between a reserve and a push.
ALWI void dummy_pack(uint32_t /*out*/) {}

// While this is on, the packer adds to what a page holds.
ALWI void pack_reconfig_l1_acc(uint32_t on) { km::detail::on_pack(km::abi::kPackerAdds, on); }

ALWI void pack_relu_config(const ReluConfig& config) {
    km::detail::on_pack(km::abi::kPackerRelu, config.get_mode(), config.get_threshold());
}

// The low-level forms, which kernels write inside PACK(()).
ALWI void llk_pack_reconfig_l1_acc(uint32_t on) { pack_reconfig_l1_acc(on); }
ALWI void llk_pack_relu_config(const ReluConfig& config) { pack_relu_config(config); }

// Older spelling.
KM_REMOVED("pack_block")
ALWI void pack_tile_block(uint32_t first_dest, uint32_t out, uint32_t tiles) {
    pack_block(first_dest, out, tiles);
}

}  // namespace ckernel
