// The inverse of the error function.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void erfinv_tile_init() { km::detail::vector_init(km::abi::VectorOp::kErfinv); }
ALWI void erfinv_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kErfinv, dest); }

}  // namespace ckernel
