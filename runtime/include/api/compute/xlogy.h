// x * log(y).
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void xlogy_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kXLogY); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void xlogy_binary_tile(uint32_t x, uint32_t y, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kXLogY, x, y, out);
}

}  // namespace ckernel
