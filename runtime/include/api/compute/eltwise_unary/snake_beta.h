// x + sin(alpha * x)^2 / beta.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void snake_beta_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSnakeBeta); }
template <DataFormat kFormat, bool kWide = DST_ACCUM_MODE>
ALWI void snake_beta_tile(uint32_t x, uint32_t alpha, uint32_t beta, uint32_t out) {
    km::detail::vector_ternary<kWide>(km::abi::VectorOp::kSnakeBeta, x, alpha, beta, out,
                                      km::detail::float_flags<kFormat>());
}

}  // namespace ckernel
