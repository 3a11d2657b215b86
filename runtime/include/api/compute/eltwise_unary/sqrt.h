// The square root.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void sqrt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSqrt, APPROX); }
// With kUnchecked, the result for a negative value is not defined.
template <bool kUnchecked = false, bool kWide = DST_ACCUM_MODE>
ALWI void sqrt_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSqrt, dest, 0,
                                    km::detail::approximate_if(APPROX));
}

}  // namespace ckernel
