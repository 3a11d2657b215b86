// -x.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void negative_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNegative); }
ALWI void negative_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNegative, dest);
}
ALWI void negative_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNegativeInt, dest);
}

}  // namespace ckernel
