// log2(2^a + 2^b), without overflow.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void logaddexp2_binary_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLogAddExp2);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void logaddexp2_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kLogAddExp2, a, b, out);
}

}  // namespace ckernel
