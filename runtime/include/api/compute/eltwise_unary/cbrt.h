// The cube root.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void cbrt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kCbrt); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void cbrt_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kCbrt, dest);
}

}  // namespace ckernel
