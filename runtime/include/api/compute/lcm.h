// The least common multiple of two int32s, each of a size below 2^15.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void lcm_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLcmInt); }
ALWI void lcm_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLcmInt, a, b, out);
}

}  // namespace ckernel
