// From a row of kTiles tiles to 32 rows of a row-major matrix, up to four tiles at a time. A single
// tile goes the way of pack_untilize.h.
#pragma once

#include "api/compute/pack_untilize.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kFastUntilize{.op = km::abi::MatrixOp::kCopy, .variant = true};

}  // namespace detail

template <uint32_t kTiles, bool kWide = DST_ACCUM_MODE>
ALWI void fast_untilize_init_skip_remap(uint32_t in, uint32_t out, CallLine = 0) {
    static_assert(kTiles > 0, "a row needs a tile");
    if constexpr (kTiles == 1) return pack_untilize_init_skip_remap<1, 1, kWide>(in, out);
    km::detail::matrix_init<kWide>(detail::kFastUntilize);
    pack_reconfig_data_format(out);
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kFastUntilize, kTiles);
}

template <uint32_t kTiles, bool kWide = DST_ACCUM_MODE>
ALWI void fast_untilize_init(uint32_t in, uint32_t out, CallLine = 0) {
    km::detail::remap_dest(true);
    fast_untilize_init_skip_remap<kTiles, kWide>(in, out);
}

// It takes and releases dest by itself.
template <uint32_t kTiles, bool kWide = DST_ACCUM_MODE>
ALWI void fast_untilize_block(uint32_t in, uint32_t out, uint32_t first_in = 0,
                              uint32_t first_out = 0) {
    if constexpr (kTiles == 1) return pack_untilize_block<1, 1, kWide>(in, 1, out);
    if (first_out % kTiles)
        km::detail::stop_for_want_of("A fast untilize into the middle of a row");
    for (uint32_t done = 0, count; done < kTiles; done += count) {
        count = km::detail::fast_turn(kTiles - done);
        acquire_dst();
        for (uint32_t i = 0; i < count; ++i) {
            km::detail::unary_op<kWide>(detail::kFastUntilize, in, first_in + done + i, i);
            km::detail::on_pack(km::abi::kPackRows, km::abi::PackerMode::kFastUntilize, i, out,
                                first_out / kTiles, kTiles, done + i);
        }
        release_dst<kWide>();
    }
}

template <uint32_t kTiles, bool kWide = DST_ACCUM_MODE>
ALWI void fast_untilize_uninit(uint32_t out) {
    pack_untilize_uninit<kWide>(out);
}

}  // namespace ckernel
