// From 32 rows of a row-major matrix to a row of tiles.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void tilize_init(uint32_t /*in*/, uint32_t /*tiles*/, uint32_t /*out*/) {
    km::detail::matrix_init<kWide>({km::abi::MatrixOp::kTilize});
    km::detail::on_unpack(km::abi::kUnpackerMode, km::abi::UnpackerMode::kTilize, 0);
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
        km::detail::on_unpack(km::abi::kUnpackRows, in, first_in / tiles, tiles,
                              first_in % tiles + i);
        acquire_dst();
        km::detail::on_math(km::abi::kMath, km::abi::Operation{km::abi::MatrixOp::kTilize}.word(),
                            0);
        km::detail::on_pack(km::abi::kPack, km::abi::PackerMode::kTilize, 0, out, first_out + i);
        release_dst<kWide>();
    }
}

ALWI void tilize_uninit(uint32_t /*in*/, uint32_t out) {
    km::detail::on_unpack(km::abi::kUnpackerMode, km::abi::UnpackerMode::kTiles, 0);
    pack_init(out);
}

}  // namespace ckernel
