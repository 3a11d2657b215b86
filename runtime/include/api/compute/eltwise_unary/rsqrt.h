// 1 / the square root.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

enum class RsqrtMode { Default, Fast };

ALWI void rsqrt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRsqrt, APPROX); }
template <RsqrtMode kMode = RsqrtMode::Default, bool kWide = DST_ACCUM_MODE>
ALWI void rsqrt_tile(uint32_t dest) {
    static_assert(kMode == RsqrtMode::Default, "RsqrtMode::Fast is not on the virtual card");
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kRsqrt, dest, 0,
                                    km::detail::approximate_if(APPROX));
}

}  // namespace ckernel
