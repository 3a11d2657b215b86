// 1 / the square root.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

// Fast only leaves out the check for a negative value, whose result is then not defined.
enum class RsqrtMode { Default, Fast };

ALWI void rsqrt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRsqrt, APPROX); }
template <RsqrtMode kMode = RsqrtMode::Default, bool kWide = DST_ACCUM_MODE>
ALWI void rsqrt_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kRsqrt, dest, 0,
                                    km::detail::approximate_if(APPROX));
}

}  // namespace ckernel
