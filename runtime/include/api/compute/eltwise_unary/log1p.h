// The logarithm of 1 + x.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log1p_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLog1p);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log1p_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLog1p, dest);
}

}  // namespace ckernel
