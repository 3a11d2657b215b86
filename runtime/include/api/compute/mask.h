// Replacing the values whose mask is 0. As in tt-metal, the mask is read from the register after
// the data, whichever one is named.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

namespace detail {

ALWI void mask_with(uint32_t replacement, uint32_t data, uint32_t mask) {
    km::detail::vector_call(km::abi::VectorOp::kMask, data, data + 1, data, replacement, 0,
                            km::detail::misplaced_if(mask != data + 1));
}

}  // namespace detail

ALWI void mask_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMask); }
// With 0. On a card, a format other than these three leaves the data as they are.
ALWI void mask_tile(uint32_t data, uint32_t mask, DataFormat format = DataFormat::Float16_b) {
    using enum DataFormat;
    if (format == Float16_b || format == Float16 || format == Int32) {
        detail::mask_with(0, data, mask);
    }
}
// With infinity.
ALWI void mask_posinf_tile(uint32_t data, uint32_t mask) {
    detail::mask_with(0x7f800000, data, mask);
}

}  // namespace ckernel
