// The parts of the logarithm of the gamma function.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

// Of x, or of 1 - x if x is below 1/2.
ALWI void lgamma_stirling_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kLgammaStirling);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void lgamma_stirling_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLgammaStirling, dest);
}

// The same, given the logarithm of that argument.
ALWI void lgamma_stirling_float_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kLgammaFromLog);
}
ALWI void lgamma_stirling_float_tile(uint32_t x, uint32_t log, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLgammaFromLog, x, log, out);
}

// The whole function, from one of those results and log|sin(pi x)|.
ALWI void lgamma_adjusted_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kLgammaReflected);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void lgamma_adjusted_tile(uint32_t stirling, uint32_t log_of_sine, uint32_t x, uint32_t out) {
    km::detail::vector_ternary<kWide>(km::abi::VectorOp::kLgammaReflected, stirling, log_of_sine, x,
                                      out);
}

}  // namespace ckernel
