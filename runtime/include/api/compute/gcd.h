// The greatest common divisor of two int32s.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void gcd_tile_init() { km::detail::vector_init(km::abi::VectorOp::kGcdInt); }
ALWI void gcd_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kGcdInt, a, b, out);
}

}  // namespace ckernel
