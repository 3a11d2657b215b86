// x, or alpha * (exp(x) - 1) below 0. Alpha is a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void elu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kElu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void elu_tile(uint32_t dest, uint32_t alpha) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kElu, dest, alpha);
}

}  // namespace ckernel
