// Dividing int32s, with the quotient rounded down or towards zero.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void div_int32_floor_tile_init() { km::detail::vector_init(km::abi::VectorOp::kDivFloorInt); }
ALWI void div_int32_floor_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kDivFloorInt, a, b, out);
}

ALWI void div_int32_trunc_tile_init() { km::detail::vector_init(km::abi::VectorOp::kDivTruncInt); }
ALWI void div_int32_trunc_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kDivTruncInt, a, b, out);
}

}  // namespace ckernel
