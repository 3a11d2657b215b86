// a * b + c, rounded once.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <DataFormat kFormat>
ALWI void mac_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kMultiplyAdd);
}
// As in tt-metal, it works on registers 0, 1 and 2, into 0, whichever it is given.
template <DataFormat kFormat>
ALWI void mac_tile(uint32_t a, uint32_t b, uint32_t c, uint32_t out) {
    const bool misplaced = a != 0 || b != 1 || c != 2 || out != 0;
    km::detail::vector_ternary(
        km::abi::VectorOp::kMultiplyAdd, 0, 1, 2, 0,
        km::detail::float_flags<kFormat>() | km::detail::misplaced_if(misplaced));
}

}  // namespace ckernel
