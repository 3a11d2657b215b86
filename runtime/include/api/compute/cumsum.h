// Running sums down each column.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void cumsum_tile_init() { km::detail::vector_init(km::abi::VectorOp::kCumulativeSum); }
// Unless it is the `first`, a tile goes on from the last row of the one before.
ALWI void cumsum_tile(uint32_t dest, bool first = true) {
    km::detail::vector_unary(km::abi::VectorOp::kCumulativeSum, dest, first);
}

}  // namespace ckernel
