// The remainder that has the divisor's sign.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

// It takes a float32's bits.
ALWI void remainder_tile_init(uint32_t divisor, uint32_t reciprocal) {
    km::detail::vector_init(km::abi::VectorOp::kRemainderScalar);
    km::detail::vector_give(km::abi::VectorOp::kRemainderScalar, divisor, reciprocal);
}
ALWI void remainder_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kRemainderScalar, dest);
}

ALWI void remainder_tile_uint32_init() {
    km::detail::vector_init(km::abi::VectorOp::kRemainderScalarInt);
}
ALWI void remainder_tile_uint32(uint32_t dest, uint32_t divisor) {
    km::detail::vector_unary(km::abi::VectorOp::kRemainderScalarInt, dest, divisor,
                             km::abi::kUint32);
}

}  // namespace ckernel
