// From a row of tiles to 32 rows of a row-major matrix, the older way: see pack_untilize.h.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void untilize_init(uint32_t /*in*/, CallLine = 0) {
    km::detail::matrix_init<kWide>({km::abi::MatrixOp::kUntilize});
    km::detail::set_unpackers(
        {.mode = km::abi::UnpackerMode::kUntilize,
         .unpacking = km::abi::Operation{km::abi::MatrixOp::kUntilize}.unpacking()});
}

// It takes and releases dest by itself, kBlock tiles at a time.
template <uint32_t kBlock = 1, bool kWide = DST_ACCUM_MODE>
ALWI void untilize_block(uint32_t in, uint32_t tiles, uint32_t out) {
    for (uint32_t first = 0; first + kBlock <= tiles; first += kBlock) {
        acquire_dst();
        for (uint32_t i = 0; i < kBlock; ++i) {
            km::detail::unary_op({km::abi::MatrixOp::kUntilize}, in, first + i, i);
            km::detail::on_pack(km::abi::kPackRows, km::abi::PackerMode::kTiles, i, out, 0, tiles,
                                first + i);
        }
        release_dst<kWide>();
    }
}

ALWI void untilize_uninit(uint32_t /*in*/) { km::detail::set_unpackers({}); }

}  // namespace ckernel
