// A number, given as a float32's bits, to the power of each value.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void rpow_tile_init() { km::detail::vector_init(km::abi::VectorOp::kScalarToThePower); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void rpow_tile(uint32_t dest, uint32_t base, VectorMode mode = VectorMode::RC) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kScalarToThePower, dest, base, 0, mode);
}

}  // namespace ckernel
