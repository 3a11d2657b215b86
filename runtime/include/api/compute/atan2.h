// The angle of the point (x, y).
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void atan2_binary_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAtan2);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void atan2_binary_tile(uint32_t y, uint32_t x, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kAtan2, y, x, out);
}

}  // namespace ckernel
