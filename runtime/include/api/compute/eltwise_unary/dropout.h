// Zeroing values at random.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void dropout_kernel_init(uint32_t seed = 0) {
    km::detail::vector_init(km::abi::VectorOp::kDropout);
    km::detail::vector_give(km::abi::VectorOp::kDropout, seed);
}
// `probability` is out of 2^31. What is kept is multiplied by `scale`, a float32's bits.
ALWI void dropout_tile(uint32_t dest, uint32_t probability, uint32_t scale) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kDropout, dest, probability, scale);
}

}  // namespace ckernel
