// Every bit of an int32 inverted.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void bitwise_not_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNotInt); }
ALWI void bitwise_not_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNotInt, dest);
}

}  // namespace ckernel
