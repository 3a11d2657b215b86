// GELU. As in tt-metal, the default is the fast form: six straight lines.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kGelu, kFast);
}
template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kGelu, dest, 0,
                                    km::detail::approximate_if(kFast));
}

}  // namespace ckernel
