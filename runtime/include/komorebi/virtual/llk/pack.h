// Pack's half of each compute call, which kernels write inside PACK(()).
#pragma once

#include "api/compute/cb_api.h"
#include "api/compute/reconfig_data_format.h"
#include "api/compute/reg_api.h"

constexpr uint32_t get_output_id(uint32_t cb) { return cb; }
constexpr uint8_t get_output_src_format(uint32_t cb) { return pack_src_format[cb]; }
constexpr uint8_t get_output_dst_format(uint32_t cb) { return pack_dst_format[cb]; }

template <bool kSkip = false, bool kBlocks = false, bool kByReader = false>
ALWI void llk_wait_for_free_tiles(int32_t cb, int32_t pages) {
    cb_reserve_back(cb, pages);
}
template <bool kBlocks = false, bool kByReader = false>
ALWI void llk_push_tiles(int32_t cb, int32_t pages) {
    cb_push_back(cb, pages);
}

ALWI void llk_packer_wait_for_math_done() { tile_regs_wait(); }
template <bool kWide>
ALWI void llk_pack_dest_section_done() {
    tile_regs_release<kWide>();
}

template <bool kWide, class... Buffers>
ALWI void llk_pack_reconfig_data_format(Buffers... buffers) {
    km::detail::expect_dest<kWide>();
    pack_reconfig_data_format(buffers...);
}

// From then on each pack takes `tiles` registers to as many pages.
template <PackMode kMode = PackMode::Default, bool kZeros = false, bool kKeepsSteps = false,
          bool kKeepsStrides = false>
ALWI void llk_pack_init(uint32_t /*out*/, uint32_t tiles = 1, uint32_t /*in*/ = 0) {
    static_assert(kMode == PackMode::Default && !kZeros,
                  "llk_pack_init with this mode, or with zero_output, is not on the virtual card");
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kTiles, tiles);
}

template <bool kWide, bool kOutOfOrder = false, PackMode kMode = PackMode::Default>
ALWI void llk_pack(uint32_t dest, uint32_t out, uint32_t page = 0) {
    static_assert(kMode == PackMode::Default, "llk_pack in this mode is not on the virtual card");
    pack_tile<kOutOfOrder, kWide>(dest, out, page);
}
// Out of order, all the tiles go to the one page, as they do on a card.
template <bool kWide, bool kOutOfOrder = false, PackMode kMode = PackMode::Default>
ALWI void llk_matmul_pack(uint32_t first_dest, uint32_t out, uint32_t tiles, uint32_t page = 0) {
    for (uint32_t i = 0; i < tiles; ++i)
        llk_pack<kWide, kOutOfOrder, kMode>(first_dest + i, out, page);
}

template <ReduceDim kDim, PackMode kMode = PackMode::Default>
ALWI void llk_pack_reduce_mask_config(uint32_t /*out*/) {
    static_assert(kMode == PackMode::Default, "a mask in this mode is not on the virtual card");
    km::detail::on_pack(km::abi::kPackerMask, km::detail::reduction<PoolType::SUM, kDim>().axis);
}
ALWI void llk_pack_reduce_mask_clear() {
    km::detail::on_pack(km::abi::kPackerMask, km::abi::Axis::kNone);
}
