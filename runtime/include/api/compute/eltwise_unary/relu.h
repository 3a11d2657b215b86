// ReLU and its kin. Scalars are a float32's bits.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

ALWI void relu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRelu); }
ALWI void relu_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kRelu, dest); }

ALWI void relu_min_tile_init() { relu_tile_init(); }
ALWI void relu_min_tile(uint32_t dest, uint32_t least) {
    km::detail::vector_unary(km::abi::VectorOp::kRelu, dest, least);
}

ALWI void relu_max_tile_init() { km::detail::vector_init(km::abi::VectorOp::kReluMax); }
ALWI void relu_max_tile(uint32_t dest, uint32_t most) {
    km::detail::vector_unary(km::abi::VectorOp::kReluMax, dest, most);
}

ALWI void leaky_relu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLeakyRelu); }
ALWI void leaky_relu_tile(uint32_t dest, uint32_t slope = 0) {
    km::detail::vector_unary(km::abi::VectorOp::kLeakyRelu, dest, slope);
}

}  // namespace ckernel
