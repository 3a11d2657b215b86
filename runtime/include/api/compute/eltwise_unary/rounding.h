// Rounding. One init serves them all.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void rounding_op_tile_init() { km::detail::vector_init(km::abi::VectorOp::kFloor); }

ALWI void floor_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kFloor, dest); }
ALWI void ceil_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kCeil, dest); }
ALWI void trunc_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kTrunc, dest); }
ALWI void frac_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kFrac, dest); }
// Ties go to even.
ALWI void round_tile(uint32_t dest, int32_t decimals) {
    km::detail::vector_unary(km::abi::VectorOp::kRound, dest, decimals);
}
// To a bfloat16: up or down at random, and the more likely to the nearer.
ALWI void stochastic_round_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kStochasticRound, dest);
}

}  // namespace ckernel
