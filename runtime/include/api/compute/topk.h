// The steps of a bitonic sort, down the columns of two registers of values. Their indices are in
// the two registers after those, and move with them. A direction of 0 puts the largest first.
#pragma once

#include "api/compute/compute_kernel_api.h"
#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

enum class TopkTieOrder : uint8_t { Unset, Ascending, Descending };

constexpr TopkTieOrder topk_tie_order_from_global_direction(bool descending) {
    return descending ? TopkTieOrder::Descending : TopkTieOrder::Ascending;
}

namespace detail {

#if defined(TOPK_UINT16_FP32_DEST) && TOPK_UINT16_FP32_DEST
constexpr bool kSortsWideUint16 = true;
#else
constexpr bool kSortsWideUint16 = false;
#endif

template <bool kStable, bool kFused, bool kRanked, TopkTieOrder kTies, uint32_t kTagBits = 16>
constexpr uint32_t ties_of() {
    static_assert(kStable + kFused + kRanked <= 1, "a sort has one way to be stable, at most");
    static_assert(!kStable || kTies != TopkTieOrder::Unset, "a stable sort needs a TopkTieOrder");
    using enum km::abi::Ties;
    const auto by_index = kTies == TopkTieOrder::Descending ? kByFallingIndex : kByRisingIndex;
    return uint32_t(kStable   ? by_index
                    : kFused  ? kNoIndices
                    : kRanked ? kByRank
                              : kAnyhow) |
           kTagBits << 8;
}

}  // namespace detail

template <bool kFused = false, bool kRanked = false, uint32_t kTagBits = 16>
ALWI void topk_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kSort);
}

// Phase n leaves runs of 2^(n + 1) rows sorted, in turn in `direction` and against it.
template <bool kStable = false, bool kWide = DST_ACCUM_MODE, bool kFused = false,
          bool kRanked = false, TopkTieOrder kTies = TopkTieOrder::Unset>
ALWI void topk_local_sort(uint32_t dest, int direction, int last_phase, int first_phase = 0,
                          int last_step = 0, int first_step = 0) {
    if (last_phase < first_phase) return;
    const uint32_t parts = first_phase | last_phase << 8 | first_step << 16 | last_step << 24;
    km::detail::vector_call<kWide>(km::abi::VectorOp::kSort, dest,
                                   detail::ties_of<kStable, kFused, kRanked, kTies>(), dest, parts,
                                   0, km::detail::variant_if(direction));
}
// Of each two runs of k rows, the first gets the k values that come first, though not in order.
template <bool kDirection = false, bool kStable = false, bool kWide = DST_ACCUM_MODE,
          bool kFused = false, bool kRanked = false, TopkTieOrder kTies = TopkTieOrder::Unset,
          uint32_t kTagBits = 16>
ALWI void topk_merge(uint32_t dest, int round, int k) {
    km::detail::vector_call<kWide>(km::abi::VectorOp::kMergeSorted, dest,
                                   detail::ties_of<kStable, kFused, kRanked, kTies, kTagBits>(),
                                   dest, round, k, km::detail::variant_if(kDirection));
}
// Puts those in order.
template <bool kStable = false, bool kWide = DST_ACCUM_MODE, bool kFused = false,
          bool kRanked = false, TopkTieOrder kTies = TopkTieOrder::Unset>
ALWI void topk_rebuild(uint32_t dest, bool direction, int round, int k, int log_k,
                       int skips_second) {
    km::detail::vector_call<kWide>(
        km::abi::VectorOp::kSortAgain, dest, detail::ties_of<kStable, kFused, kRanked, kTies>(),
        dest, round, k | log_k << 16, km::detail::variant_if(direction, skips_second & 1));
}

// Makes -0 equal to 0.
template <bool kWide = DST_ACCUM_MODE>
ALWI void topk_canonicalize_negzero_values(uint32_t dest) {
    if constexpr (kWide && !detail::kSortsWideUint16) {
        km::detail::vector_unary(km::abi::VectorOp::kZeroWithoutSign, dest);
        km::detail::vector_unary(km::abi::VectorOp::kZeroWithoutSign, dest + 1);
    }
}

// A bfloat16 in a 32-bit dest has room for its index, or for its rank, in its lower half.
template <bool kLargest>
ALWI void topk_fuse_tile(uint32_t dest) {
    for (uint32_t at = dest; at < dest + 2; ++at) {
        km::detail::vector_binary(km::abi::VectorOp::kTagWithIndex, at, at + 2, at,
                                  km::detail::variant_if(kLargest));
    }
}
template <uint32_t kTagBits = 16, bool kWide = DST_ACCUM_MODE>
ALWI void topk_strip_rank_tags(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kRemoveTag, dest, (1u << kTagBits) - 1);
}
template <bool kLargest>
ALWI void topk_defuse_tile(uint32_t dest, uint32_t tiles) {
    for (uint32_t at = dest; at < dest + tiles; ++at) {
        km::detail::vector_binary(km::abi::VectorOp::kTagToUint16, at, at, at + 2,
                                  km::detail::variant_if(kLargest));
        topk_strip_rank_tags(at);
    }
}
template <bool kLargest, uint32_t kTagBits = 16>
ALWI void topk_stamp_tile_rank_range(uint32_t dest, uint32_t tile, uint32_t first_rank) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kTagWithRank, dest + tile,
                                    (1u << kTagBits) - 1, first_rank,
                                    km::detail::variant_if(kLargest));
}
template <bool kLargest, uint32_t kTagBits = 16>
ALWI void topk_stamp_local_positions(uint32_t dest) {
    topk_stamp_tile_rank_range<kLargest, kTagBits>(dest, 0, 0);
    topk_stamp_tile_rank_range<kLargest, kTagBits>(dest, 1, 32);
}

// In a 32-bit dest, the packer takes a uint16 from the upper half. These move it there.
template <bool kWide = DST_ACCUM_MODE>
ALWI void topk_uint16_move_dest_tile_to_pack_half(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLowerHalfToUint16, dest);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void topk_finalize_uint16_indices(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLowerHalfToUint16, dest);
}
ALWI void topk_uint16_prepare_value_tile_for_pack(uint32_t dest) {
    if constexpr (detail::kSortsWideUint16) topk_uint16_move_dest_tile_to_pack_half(dest);
}

}  // namespace ckernel
