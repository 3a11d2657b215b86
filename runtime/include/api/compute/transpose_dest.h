// Transposing a tile that is already in dest.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

namespace detail {

template <bool kAllBits, bool kSwapFaces>
constexpr km::abi::Operation dest_transposition() {
    static_assert(kAllBits || kSwapFaces, "tt-metal transposes faces alone only with is_32bit");
    using km::abi::MatrixOp;
    return {.op = kSwapFaces ? MatrixOp::kTransposeDest : MatrixOp::kTransposeDestFaces,
            .variant = kAllBits};
}

}  // namespace detail

template <bool kAllBits = false, bool kSwapFaces = true>
ALWI void transpose_dest_init(uint32_t /*unused*/ = 0) {
    km::detail::math_init(detail::dest_transposition<kAllBits, kSwapFaces>());
}

// The values pass through source B, and without kAllBits keep only what its format holds.
template <bool kAllBits = false, bool kSwapFaces = true>
ALWI void transpose_dest(uint32_t dest) {
    km::detail::unary_op(detail::dest_transposition<kAllBits, kSwapFaces>(), km::abi::kNoBuffer, 0,
                         dest);
}

}  // namespace ckernel
