// A number, given as a float32's bits, divided by each value.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void rdiv_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRdiv, APPROX); }
template <RoundingMode kRounding = RoundingMode::None, bool kWide = DST_ACCUM_MODE>
ALWI void rdiv_tile(uint32_t dest, uint32_t dividend, VectorMode mode = VectorMode::RC) {
    const uint32_t flags = km::detail::approximate_if(APPROX) | km::detail::faces_of(mode);
    km::detail::drive<kWide, km::detail::kByMath>(km::abi::kVector, km::abi::VectorOp::kRdiv, flags,
                                                  dest, dest, dest, dividend, kRounding);
}

}  // namespace ckernel
