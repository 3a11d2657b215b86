// The larger or smaller of two dest registers, value by value.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

ALWI void binary_max_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMax); }
ALWI void binary_max_tile(uint32_t a, uint32_t b, uint32_t out, VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kMax, a, b, out, 0, mode);
}

ALWI void binary_min_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMin); }
ALWI void binary_min_tile(uint32_t a, uint32_t b, uint32_t out, VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kMin, a, b, out, 0, mode);
}

}  // namespace ckernel
