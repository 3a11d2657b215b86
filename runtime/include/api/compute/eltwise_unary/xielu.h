// The xIELU activation. Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void xielu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kXielu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void xielu_tile(uint32_t dest, uint32_t alpha_above_zero, uint32_t alpha_below_zero) {
    km::detail::vector_with_scalars<kWide>(km::abi::VectorOp::kXielu, dest, alpha_above_zero,
                                           alpha_below_zero);
}

}  // namespace ckernel
