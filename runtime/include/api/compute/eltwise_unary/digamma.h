// The derivative of the logarithm of the gamma function, for x > 0.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void digamma_tile_init() { km::detail::vector_init(km::abi::VectorOp::kDigamma); }
ALWI void digamma_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kDigamma, dest);
}

}  // namespace ckernel
