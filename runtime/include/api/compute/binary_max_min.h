// The larger or smaller of two dest registers, value by value.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void binary_max_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMax); }
ALWI void binary_max_tile(uint32_t a, uint32_t b, uint32_t out, VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kMax, a, b, out, 0, mode);
}

ALWI void binary_min_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMin); }
ALWI void binary_min_tile(uint32_t a, uint32_t b, uint32_t out, VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kMin, a, b, out, 0, mode);
}

ALWI void binary_max_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMaxInt); }
ALWI void binary_max_int32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kMaxInt, a, b, out);
}

ALWI void binary_max_uint32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMaxInt); }
ALWI void binary_max_uint32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kMaxInt, a, b, out, km::abi::kUint32);
}

ALWI void binary_min_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMinInt); }
ALWI void binary_min_int32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kMinInt, a, b, out);
}

ALWI void binary_min_uint32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMinInt); }
ALWI void binary_min_uint32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kMinInt, a, b, out, km::abi::kUint32);
}

}  // namespace ckernel
