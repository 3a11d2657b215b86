// Dividing int32s, with a float32 for the quotient.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void div_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRatioOfIntegers); }
ALWI void div_int32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRatioOfIntegers, a, b, out);
}

}  // namespace ckernel
