// start + weight * (end - start).
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void lerp_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLerp); }
template <DataFormat kFormat, bool kWide = DST_ACCUM_MODE>
ALWI void lerp_tile(uint32_t start, uint32_t end, uint32_t weight, uint32_t out) {
    km::detail::vector_ternary<kWide>(km::abi::VectorOp::kLerp, start, end, weight, out,
                                      km::detail::float_flags<kFormat>());
}

}  // namespace ckernel
