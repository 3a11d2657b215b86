// a + scale * b / c. The scale is a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void addcdiv_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAddQuotient); }
template <DataFormat kFormat, bool kWide = DST_ACCUM_MODE>
ALWI void addcdiv_tile(uint32_t a, uint32_t b, uint32_t c, uint32_t out, uint32_t scale) {
    km::detail::vector_ternary<kWide>(km::abi::VectorOp::kAddQuotient, a, b, c, out,
                                      km::detail::float_flags<kFormat>(), scale);
}

}  // namespace ckernel
