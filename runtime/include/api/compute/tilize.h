// From 32 rows of a row-major matrix to a row of tiles.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kTilize{km::abi::MatrixOp::kTilize};
constexpr km::abi::Operation kFastTilize{.op = km::abi::MatrixOp::kTilize, .variant = true};

}  // namespace detail

template <bool kWide = DST_ACCUM_MODE>
ALWI void tilize_init(uint32_t /*in*/, uint32_t tiles, uint32_t /*out*/, CallLine = 0) {
    km::detail::matrix_init<kWide>(detail::kTilize);
    km::detail::set_unpackers(
        {km::abi::UnpackerMode::kTilize, tiles, 0, detail::kTilize.unpacking()});
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kTilize);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void tilize_init_short_with_dt(uint32_t old_in, uint32_t in, uint32_t tiles, uint32_t out) {
    reconfig_data_format_srca(old_in, in);
    tilize_init<kWide>(in, tiles, out);
}

// The rows are `tiles` x 32 values long. It takes and releases dest by itself.
template <bool kWide = DST_ACCUM_MODE>
ALWI void tilize_block(uint32_t in, uint32_t tiles, uint32_t out, uint32_t first_in = 0,
                       uint32_t first_out = 0) {
    for (uint32_t i = 0; i < tiles; ++i) {
        km::detail::unpack_rows(detail::kTilize, in, first_in, tiles, i);
        acquire_dst();
        km::detail::operate(detail::kTilize, 0);
        km::detail::on_pack(km::abi::kPack, km::abi::PackerMode::kTilize, 0, out, first_out + i);
        release_dst<kWide>();
    }
}

ALWI void tilize_uninit(uint32_t /*in*/, uint32_t out) {
    km::detail::set_unpackers({});
    pack_init(out);
}

// The fast form takes up to four tiles at a time, through a 16-bit dest whatever the program's is.
// A single tile goes the plain way.
template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_init_skip_remap(uint32_t in, uint32_t tiles, uint32_t out, CallLine = 0) {
    if (tiles == 1) return tilize_init<kWide>(in, tiles, out);
    km::detail::expect_dest<kWide>();
    km::detail::set_unpackers(
        {km::abi::UnpackerMode::kFastTilize, tiles, 0, detail::kFastTilize.unpacking()});
    km::detail::math_init(detail::kFastTilize);
    if constexpr (kWide) pack_reconfig_data_format(out);
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kFastTilize);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_init(uint32_t in, uint32_t tiles, uint32_t out, CallLine = 0) {
    if (tiles != 1) km::detail::remap_dest(true);
    fast_tilize_init_skip_remap<kWide>(in, tiles, out);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_init_with_dt(uint32_t in, uint32_t tiles, uint32_t out) {
    reconfig_data_format(in, in);
    fast_tilize_init<kWide>(in, tiles, out);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_init_with_dt_skip_remap(uint32_t in, uint32_t tiles, uint32_t out) {
    reconfig_data_format(in, in);
    fast_tilize_init_skip_remap<kWide>(in, tiles, out);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_block(uint32_t in, uint32_t tiles, uint32_t out, uint32_t first_in = 0,
                            uint32_t first_out = 0) {
    if (tiles == 1) return tilize_block<kWide>(in, tiles, out, first_in, first_out);
    for (uint32_t done = 0, count; done < tiles; done += count) {
        count = km::detail::fast_turn(tiles - done);
        acquire_dst();
        for (uint32_t i = 0; i < count; ++i) {
            km::detail::unpack_rows(detail::kFastTilize, in, first_in, tiles, done + i);
            km::detail::operate<kWide>(detail::kFastTilize, i);
            km::detail::on_pack(km::abi::kPack, km::abi::PackerMode::kFastTilize, i, out,
                                first_out + done + i);
        }
        release_dst<kWide>();
    }
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void fast_tilize_uninit(uint32_t in, uint32_t out, uint32_t tiles) {
    km::detail::expect_dest<kWide>();
    if (kWide && tiles != 1) pack_reconfig_data_format(out);
    tilize_uninit(in, out);
}

// Pooling tilizes while it reduces, and does so on tiles of other than 32 x 32 values.
KM_LACKS(tilizeA_B_reduce_init);
KM_LACKS(unpack_tilizeA_B_block);
KM_LACKS(unpack_tilizeA_B_uninit);

}  // namespace ckernel
