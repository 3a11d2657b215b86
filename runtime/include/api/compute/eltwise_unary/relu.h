// ReLU and its kin. Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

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

ALWI void relu_max_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kReluMax);
}
ALWI void relu_max_tile_pack(uint32_t dest, uint32_t most) {
    km::detail::vector_unary<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kReluMax, dest,
                                                                  most);
}

// On integers, after the same inits.
ALWI void relu_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kReluInt, dest);
}
ALWI void relu_min_tile_int32(uint32_t dest, uint32_t least) {
    km::detail::vector_unary(km::abi::VectorOp::kReluInt, dest, least);
}
ALWI void relu_min_tile_uint32(uint32_t dest, uint32_t least) {
    km::detail::vector_unary(km::abi::VectorOp::kReluInt, dest, least, km::abi::kUint32);
}
ALWI void relu_min_tile_uint16(uint32_t dest, uint32_t least) {
    km::detail::vector_unary(km::abi::VectorOp::kReluInt, dest, least, km::abi::kUint16);
}
ALWI void relu_max_tile_int32(uint32_t dest, uint32_t most) {
    km::detail::vector_unary(km::abi::VectorOp::kReluMaxInt, dest, most);
}
ALWI void relu_max_tile_uint32(uint32_t dest, uint32_t most) {
    km::detail::vector_unary(km::abi::VectorOp::kReluMaxInt, dest, most, km::abi::kUint32);
}
ALWI void relu_max_tile_uint16(uint32_t dest, uint32_t most) {
    km::detail::vector_unary(km::abi::VectorOp::kReluMaxInt, dest, most, km::abi::kUint16);
}

}  // namespace ckernel
