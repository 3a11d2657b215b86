// The remainder that has the sign of x. The init takes a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void fmod_tile_init(uint32_t divisor, uint32_t reciprocal) {
    km::detail::vector_init(km::abi::VectorOp::kFmodScalar);
    km::detail::vector_give(km::abi::VectorOp::kFmodScalar, divisor, reciprocal);
}
ALWI void fmod_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kFmodScalar, dest);
}

}  // namespace ckernel
