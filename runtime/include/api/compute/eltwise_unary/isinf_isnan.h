// 1 or 0, by the kind of number that each value is.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void isinf_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsInf); }
ALWI void isinf_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kIsInf, dest); }

ALWI void isposinf_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsPosInf); }
ALWI void isposinf_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kIsPosInf, dest);
}

ALWI void isneginf_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsNegInf); }
ALWI void isneginf_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kIsNegInf, dest);
}

ALWI void isnan_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsNan); }
ALWI void isnan_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kIsNan, dest); }

ALWI void isfinite_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsFinite); }
ALWI void isfinite_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kIsFinite, dest);
}

}  // namespace ckernel
