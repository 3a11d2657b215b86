// x * tanh(softplus(x)).
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast>
ALWI void mish_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kMish);
}
template <bool kFast, bool kWide = DST_ACCUM_MODE>
ALWI void mish_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kMish, dest);
}

}  // namespace ckernel
