// Adding the rows of a dest register onto chosen rows of the next.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void reshuffle_rows_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAddRowToRow); }
// A byte for each row starts 16 bytes past `address`, in L1. One of 32 or more skips its row.
ALWI void reshuffle_rows_tile(uint32_t dest, uint32_t address) {
    if constexpr (COMPILE_FOR_TRISC == km::detail::kByMath) {
        const auto* targets = reinterpret_cast<volatile uint8_t*>(address + 16);
        for (uint32_t row = 0; row < 32; ++row) {
            const uint32_t target = targets[row];
            if (target < 32)
                km::detail::vector_with_scalars(km::abi::VectorOp::kAddRowToRow, dest, row, target);
        }
    }
}

}  // namespace ckernel
