// From tiles to 32 rows of a row-major matrix. The rows are kFull tiles long, and are written
// kBlock tiles at a time.
#pragma once

#include "api/compute/common.h"
#include "api/compute/tile_move_copy.h"

namespace ckernel {

// Without kRemap, dest's rows must already be in the order that untilizing needs.
template <uint32_t kBlock = 8, uint32_t kFull = kBlock, bool kNarrow = false,
          uint32_t kRowValues = TILE_C_DIM, bool kDense = false, bool kRemap = true,
          bool kWide = DST_ACCUM_MODE>
ALWI void pack_untilize_dest_init(uint32_t out, CallLine = 0) {
    static_assert(!kNarrow && kRowValues == TILE_C_DIM && !kDense,
                  "narrow or dense rows are not on the virtual card");
    static_assert(kFull % kBlock == 0, "the block must divide the row");
    km::detail::expect_dest<kWide>();
    if constexpr (kRemap) km::detail::remap_dest(true);
    pack_reconfig_data_format(out);
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kUntilize, kFull, kBlock);
}

template <uint32_t kBlock = 8, uint32_t kFull = kBlock, bool kWide = DST_ACCUM_MODE>
ALWI void pack_untilize_init(uint32_t in, uint32_t out, CallLine = 0) {
    copy_init<kWide>(in);
    pack_untilize_dest_init<kBlock, kFull>(out);
}

template <uint32_t kBlock = 8, uint32_t kFull = kBlock, bool kWide = DST_ACCUM_MODE>
ALWI void pack_untilize_init_skip_remap(uint32_t in, uint32_t out, CallLine = 0) {
    copy_init<kWide>(in);
    pack_untilize_dest_init<kBlock, kFull, false, TILE_C_DIM, false, false>(out);
}

// Packs `rows` x kBlock dest registers as block number `block` of those rows of tiles.
template <uint32_t kBlock = 8, uint32_t kFull = kBlock, bool kDiagonal = false,
          bool kNarrow = false, uint32_t kRowValues = TILE_C_DIM, uint32_t kFirstDest = 0,
          bool kDense = false>
ALWI void pack_untilize_dest(uint32_t out, uint32_t rows = 1, uint32_t block = 0,
                             uint32_t first_dest = 0) {
    static_assert(!kDiagonal && !kNarrow && kRowValues == TILE_C_DIM && !kDense,
                  "diagonal, narrow or dense rows are not on the virtual card");
    uint32_t dest = kFirstDest + first_dest;
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t i = 0; i < kBlock; ++i) {
            km::detail::on_pack(km::abi::kPackRows, km::abi::PackerMode::kUntilize, dest++, out,
                                row, kFull, block * kBlock + i, kBlock);
        }
    }
}

// Takes the kBlock tiles at the front of `in`, `repeats` times. It takes and releases dest by
// itself.
template <uint32_t kBlock = 8, uint32_t kFull = kBlock, bool kWide = DST_ACCUM_MODE>
ALWI void pack_untilize_block(uint32_t in, uint32_t repeats, uint32_t out, uint32_t block = 0) {
    for (uint32_t i = 0; i < repeats; ++i) {
        acquire_dst();
        copy_block<kWide>(in, 0, 0, kBlock);
        pack_untilize_dest<kBlock, kFull>(out, 1, block);
        release_dst();
    }
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void pack_untilize_uninit(uint32_t out) {
    km::detail::expect_dest<kWide>();
    pack_reconfig_data_format(out);
    pack_init(out);
}

}  // namespace ckernel
