// The modified Bessel function of the first kind and order 1.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void i1_tile_init() { km::detail::vector_init(km::abi::VectorOp::kI1); }
ALWI void i1_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kI1, dest); }

}  // namespace ckernel
