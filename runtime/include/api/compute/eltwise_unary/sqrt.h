// The square root.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

ALWI void sqrt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSqrt, APPROX); }
template <bool kUnchecked = false, bool kWide = DST_ACCUM_MODE>
ALWI void sqrt_tile(uint32_t dest) {
    static_assert(!kUnchecked,
                  "sqrt without its check for negative values is not on the virtual card");
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSqrt, dest, 0,
                                    km::detail::approximate_if(APPROX));
}

}  // namespace ckernel
