// The maxima of the rows of several tiles at once, as attention needs them. The scaler must be 1.
// With a trigger, unpack waits for Tensix semaphores that pack posts as it fills the tiles.
#pragma once

#include "api/compute/reduce.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation kBlockMaximum{
    .op = km::abi::MatrixOp::kReduceMax, .axis = km::abi::Axis::kRow, .variant = true};
inline uint32_t tiles_of_block_maximum;

}  // namespace detail

ALWI void reduce_block_max_row_init_runtime(uint32_t /*out*/, uint32_t tiles, uint32_t /*in*/,
                                            uint32_t /*scaler*/, bool /*trigger*/ = false,
                                            uint32_t faces = 4) {
    km::detail::expect_whole_tile(faces);
    detail::tiles_of_block_maximum = tiles;
    km::detail::matrix_init(detail::kBlockMaximum);
    km::detail::on_pack(km::abi::kPackerMask, km::abi::Axis::kRow);
}
ALWI void reduce_block_max_row_reinit_short_runtime(uint32_t out, uint32_t tiles,
                                                    bool trigger = false, uint32_t faces = 4) {
    reduce_block_max_row_init_runtime(out, tiles, 0, 0, trigger, faces);
}

// Folds as many tiles as the init was given, from `first` on, into `dest`.
ALWI void reduce_block_max_row_runtime(uint32_t in, uint32_t scaler, uint32_t first, uint32_t dest,
                                       bool trigger = false, bool halves_apart = false,
                                       uint32_t faces = 4) {
    km::detail::expect_whole_tile(faces);
    const uint32_t tiles = detail::tiles_of_block_maximum;
    for (uint32_t i = 0; i < tiles || i == 0; ++i) {
        if (COMPILE_FOR_TRISC == 0 && trigger && (i == 0 || i == tiles / 2)) {
            const bool is_early = halves_apart && i < tiles / 2;
            t6_semaphore_wait_on_zero<p_stall::STALL_UNPACK>(is_early ? semaphore::UNPACK_MATH_DONE
                                                                      : semaphore::FPU_SFPU);
        }
        km::detail::matrix_op(detail::kBlockMaximum, in, scaler, first + i, 0, dest);
    }
}

ALWI void reduce_block_max_row_uninit_runtime(uint32_t /*in*/, bool trigger = false,
                                              bool halves_apart = false) {
    reduce_uninit();
    if (COMPILE_FOR_TRISC != 0 || !trigger) return;
    t6_semaphore_get(semaphore::FPU_SFPU);
    if (halves_apart) t6_semaphore_get(semaphore::UNPACK_MATH_DONE);
}

template <uint32_t kTiles, bool kTrigger = false, uint32_t kFaces = 4>
ALWI void reduce_block_max_row_init(uint32_t out) {
    reduce_block_max_row_reinit_short_runtime(out, kTiles, kTrigger, kFaces);
}
template <uint32_t kTiles, bool kTrigger = false, uint32_t kFaces = 4>
ALWI void reduce_block_max_row_reinit_short(uint32_t out) {
    reduce_block_max_row_init<kTiles, kTrigger, kFaces>(out);
}
template <uint32_t kTiles, bool kTrigger = false, uint32_t kFaces = 4>
ALWI void reduce_block_max_row(uint32_t in, uint32_t scaler, uint32_t first, uint32_t dest) {
    reduce_block_max_row_runtime(in, scaler, first, dest, kTrigger, false, kFaces);
}
template <bool kTrigger = false>
ALWI void reduce_block_max_row_uninit(uint32_t in) {
    reduce_block_max_row_uninit_runtime(in, kTrigger);
}

// The same calls, with the tile's shape in front.
ALWI void reduce_block_max_row_init_runtime(const TensorShape& shape, uint32_t out, uint32_t tiles,
                                            uint32_t in, uint32_t scaler, bool trigger = false) {
    km::detail::expect_whole_tile(shape);
    reduce_block_max_row_init_runtime(out, tiles, in, scaler, trigger);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block_max_row_reinit_short_runtime(const TensorShape& shape, uint32_t out,
                                                    uint32_t tiles, bool trigger = false) {
    km::detail::expect_dest<kWide>();
    reduce_block_max_row_init_runtime(shape, out, tiles, 0, 0, trigger);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block_max_row_runtime(const TensorShape& shape, uint32_t in, uint32_t scaler,
                                       uint32_t first, uint32_t dest, bool trigger = false,
                                       bool halves_apart = false) {
    km::detail::expect_dest<kWide>();
    km::detail::expect_whole_tile(shape);
    reduce_block_max_row_runtime(in, scaler, first, dest, trigger, halves_apart);
}
template <uint32_t kTiles, bool kTrigger = false, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block_max_row_init(const TensorShape& shape, uint32_t out) {
    reduce_block_max_row_reinit_short_runtime<kWide>(shape, out, kTiles, kTrigger);
}
template <uint32_t kTiles, bool kTrigger = false, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block_max_row_reinit_short(const TensorShape& shape, uint32_t out) {
    reduce_block_max_row_init<kTiles, kTrigger, kWide>(shape, out);
}
template <uint32_t kTiles, bool kTrigger = false, bool kWide = DST_ACCUM_MODE>
ALWI void reduce_block_max_row(const TensorShape& shape, uint32_t in, uint32_t scaler,
                               uint32_t first, uint32_t dest) {
    reduce_block_max_row_runtime<kWide>(shape, in, scaler, first, dest, kTrigger);
}

// These count on what another init happens to leave behind.
KM_LACKS(reduce_block_max_row_reinit_minimal);
KM_LACKS(reduce_block_max_row_reinit_minimal_runtime);

}  // namespace ckernel
