// The logarithm of the sigmoid.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void logsigmoid_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLogSigmoid); }
ALWI void logsigmoid_tile(uint32_t x, uint32_t exp_of_minus_x, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLogSigmoid, x, exp_of_minus_x, out);
}

}  // namespace ckernel
