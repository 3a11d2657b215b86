// x, or slope * x below 0. The slope is a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void prelu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kPrelu); }
ALWI void prelu_tile(uint32_t dest, uint32_t slope) {
    km::detail::vector_unary(km::abi::VectorOp::kPrelu, dest, slope);
}

}  // namespace ckernel
