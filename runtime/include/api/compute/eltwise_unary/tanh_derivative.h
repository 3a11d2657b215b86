// 1 - tanh(x)^2.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast = false>
ALWI void tanh_derivative_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kTanhDerivative);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_derivative_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kTanhDerivative, dest);
}

}  // namespace ckernel
