// The mean and the variance of each column, over any number of tiles. The vector unit keeps what it
// has so far. Results and saved state go to a register and the next, and a group is four of their
// rows. A `reciprocal` is 1 / the count, as a float32's bits.
#pragma once

#include <array>

#include "api/compute/tile_move_copy.h"
#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

enum class WelfordInitMode : uint8_t { ClearStats, PreserveStats };
enum class TwoPassAccumulation : uint8_t { ShiftedSum, CentredM2 };
enum class TwoPassAnchor : uint8_t { Reuse, Initialise };

namespace detail {

ALWI void statistics(km::abi::VectorOp op, uint32_t dest, uint32_t row_or_group = 0,
                     uint32_t reciprocal = 0, uint32_t count = 0, uint32_t flags = 0) {
    km::detail::vector_call(op, dest, row_or_group, dest, reciprocal, count, flags);
}

// Of the values numbered 0 to `last`. Only math reads the table.
template <size_t kSize>
ALWI uint32_t reciprocal_of_count(uint32_t last, const std::array<uint32_t, kSize>& reciprocals) {
    if constexpr (COMPILE_FOR_TRISC != km::detail::kByMath) return 0;
    return kSize ? reciprocals[last] : __builtin_bit_cast(uint32_t, 1.0f / (last + 1));
}

}  // namespace detail

// Welford's method. `reciprocals` holds 1/1, 1/2, 1/3 and so on, or is empty.
ALWI void welford_clear() { detail::statistics(km::abi::VectorOp::kClearStatistics, 0); }
template <WelfordInitMode kMode = WelfordInitMode::ClearStats>
ALWI void welford_init() {
    km::detail::vector_init(km::abi::VectorOp::kWelford);
    if constexpr (kMode == WelfordInitMode::ClearStats) welford_clear();
}
// Goes back to copying tiles, after other work on the matrix unit.
template <bool kWide = DST_ACCUM_MODE>
ALWI void welford_reinit(uint32_t cb, CallLine = 0) {
    copy_init<kWide>(cb);
}
// `seen` values of each column came before these.
template <size_t kSize>
ALWI void welford_update_rows(uint32_t dest, uint32_t seen, uint32_t first_row, uint32_t rows,
                              const std::array<uint32_t, kSize>& reciprocals) {
    ASSERT(first_row + rows <= TILE_HEIGHT);
    for (uint32_t n = 0; n < rows; ++n) {
        detail::statistics(km::abi::VectorOp::kWelford, dest, first_row + n,
                           detail::reciprocal_of_count(seen + n, reciprocals));
    }
}
template <size_t kSize>
ALWI void welford_update(uint32_t dest, uint32_t seen,
                         const std::array<uint32_t, kSize>& reciprocals) {
    welford_update_rows(dest, seen, 0, TILE_HEIGHT, reciprocals);
}
ALWI void welford_save_state(uint32_t dest, uint32_t group = 0) {
    detail::statistics(km::abi::VectorOp::kSaveStatistics, dest, group);
}
ALWI void welford_restore_state(uint32_t dest, uint32_t group = 0) {
    detail::statistics(km::abi::VectorOp::kRestoreStatistics, dest, group);
}
// The variance is divided by `last` + 1.
template <size_t kSize>
ALWI void welford_finalize_to_row(uint32_t dest, uint32_t last,
                                  const std::array<uint32_t, kSize>& reciprocals) {
    detail::statistics(km::abi::VectorOp::kStatisticsToRows, dest, 0,
                       detail::reciprocal_of_count(last, reciprocals));
}
template <size_t kSize>
ALWI void welford_finalize_to_face(uint32_t dest, uint32_t group, uint32_t last,
                                   const std::array<uint32_t, kSize>& reciprocals) {
    detail::statistics(km::abi::VectorOp::kStatisticsToFaces, dest, group,
                       detail::reciprocal_of_count(last, reciprocals));
}
template <size_t kSize>
ALWI void welford_finalize_to_face(uint32_t dest, uint32_t last,
                                   const std::array<uint32_t, kSize>& reciprocals) {
    welford_finalize_to_face(dest, 0, last, reciprocals);
}

// Two passes. The first sums the differences from an anchor, and the second the squares of those
// from the mean. With kDual, odd rows have a sum of their own.
ALWI void two_pass_stats_init_shifted() {
    km::detail::vector_init(km::abi::VectorOp::kSumDifferences);
}
ALWI void two_pass_stats_clear() { welford_clear(); }
template <bool kDual = true>
ALWI void two_pass_stats_update_rows(uint32_t dest, uint32_t first_row, uint32_t rows) {
    ASSERT(first_row + rows <= TILE_HEIGHT);
    detail::statistics(km::abi::VectorOp::kSumSquares, dest, first_row, 0, rows,
                       km::detail::variant_if(kDual));
}
template <TwoPassAccumulation kPass, TwoPassAnchor kAnchor = TwoPassAnchor::Reuse,
          bool kDual = true>
ALWI void two_pass_stats_update_shifted_rows(uint32_t dest, uint32_t first_row, uint32_t rows) {
    ASSERT(first_row + rows <= TILE_HEIGHT);
    constexpr auto kOp = kPass == TwoPassAccumulation::CentredM2
                             ? km::abi::VectorOp::kSumSquares
                             : km::abi::VectorOp::kSumDifferences;
    detail::statistics(kOp, dest, first_row, 0, rows,
                       km::detail::variant_if(kDual, kAnchor == TwoPassAnchor::Initialise));
}
template <bool kDual = true, bool kKeepsAnchor = false>
ALWI void two_pass_stats_finish_shifted_mean(uint32_t reciprocal) {
    detail::statistics(km::abi::VectorOp::kFinishMean, 0, 0, reciprocal, 0,
                       km::detail::variant_if(kDual, kKeepsAnchor));
}

template <bool kDual = true>
ALWI void two_pass_stats_save_state(uint32_t dest) {
    detail::statistics(km::abi::VectorOp::kSaveStatistics, dest, 0, 0, 0,
                       km::detail::variant_if(kDual));
}
template <bool kDual>
ALWI void two_pass_stats_switch_group(uint32_t dest, uint32_t from, uint32_t to) {
    static_assert(!kDual, "a group has room for one sum only");
    welford_save_state(dest, from);
    welford_restore_state(dest, to);
}
ALWI void two_pass_stats_save_anchor(uint32_t dest) {
    detail::statistics(km::abi::VectorOp::kSaveAnchor, dest);
}
ALWI void two_pass_stats_restore_anchor(uint32_t dest) {
    detail::statistics(km::abi::VectorOp::kRestoreAnchor, dest);
}
ALWI void two_pass_stats_save_anchor_to_state(uint32_t dest) {
    detail::statistics(km::abi::VectorOp::kSaveAnchor, dest, 1);
}
ALWI void two_pass_stats_restore_anchor_from_state(uint32_t dest) {
    detail::statistics(km::abi::VectorOp::kRestoreAnchor, dest, 1);
}
// Merges a block of `count` values, a float32's bits, into the saved state. `reciprocal` is for
// both.
template <bool kDual = true>
ALWI void two_pass_stats_combine_block(uint32_t dest, uint32_t reciprocal, uint32_t count) {
    detail::statistics(km::abi::VectorOp::kMergeStatistics, dest, 0, reciprocal, count,
                       km::detail::variant_if(kDual));
}

template <bool kDual = true, bool kStoresMean = true>
ALWI void two_pass_stats_finalize_to_row(uint32_t dest, uint32_t reciprocal) {
    detail::statistics(km::abi::VectorOp::kStatisticsToRows, dest, 0, reciprocal, 0,
                       km::detail::variant_if(kDual, !kStoresMean));
}
// In place of the mean, row 0 gets the anchor, and row 16 the anchor minus the mean.
template <bool kDual = true>
ALWI void two_pass_stats_finalize_split_mean_to_row(uint32_t dest, uint32_t reciprocal) {
    detail::statistics(km::abi::VectorOp::kSplitStatisticsToRows, dest, 0, reciprocal, 0,
                       km::detail::variant_if(kDual));
}
template <bool kDual = true>
ALWI void two_pass_stats_finalize_to_face(uint32_t dest, uint32_t group, uint32_t reciprocal) {
    detail::statistics(km::abi::VectorOp::kStatisticsToFaces, dest, group, reciprocal, 0,
                       km::detail::variant_if(kDual));
}
#if defined(WELFORD_SFPU_LOCAL_COMBINE) || defined(WELFORD_SFPU_LEAF_COMBINE)
// Over all 32 columns together. It needs a third register.
template <bool kDual = true, bool kAverages = true>
ALWI void two_pass_stats_finalize_and_combine_to_face(uint32_t dest, uint32_t group,
                                                      uint32_t reciprocal) {
    detail::statistics(km::abi::VectorOp::kPoolStatistics, dest, group, reciprocal, 0,
                       km::detail::variant_if(kDual, !kAverages));
}
#endif

}  // namespace ckernel
