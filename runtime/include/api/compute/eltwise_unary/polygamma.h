// The digamma function's nth derivative. `order` is n and `scale` is -(-1)^n n!, each as a
// float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void polygamma_tile_init() { km::detail::vector_init(km::abi::VectorOp::kPolygamma); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void polygamma_tile(uint32_t dest, uint32_t order, uint32_t scale) {
    km::detail::vector_with_scalars<kWide>(km::abi::VectorOp::kPolygamma, dest, order, scale);
}

}  // namespace ckernel
