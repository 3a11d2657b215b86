// An exponential moving average down each column, from tile to tile.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

// Each row becomes alpha * the row before + beta * its own values. Both are a float32's bits.
ALWI void ema_init(uint32_t alpha, uint32_t beta) {
    km::detail::vector_init(km::abi::VectorOp::kMovingAverage);
    km::detail::vector_give(km::abi::VectorOp::kMovingAverage, alpha, beta);
}
ALWI void ema_clear_previous_output() {
    km::detail::vector_unary(km::abi::VectorOp::kClearStatistics, 0);
}
// The result goes to the next register.
ALWI void ema_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kMovingAverage, dest);
}

}  // namespace ckernel
