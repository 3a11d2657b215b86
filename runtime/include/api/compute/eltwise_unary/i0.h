// The modified Bessel function of the first kind and order 0.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void i0_tile_init() { km::detail::vector_init(km::abi::VectorOp::kI0); }
ALWI void i0_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kI0, dest); }

}  // namespace ckernel
