// x - tanh(x).
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void tanhshrink_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kTanhshrink);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void tanhshrink_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kTanhshrink, dest);
}

}  // namespace ckernel
