// x times (x / 2 + 1), with that factor held between 0 and 1.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void hardmish_tile_init() { km::detail::vector_init(km::abi::VectorOp::kHardmish); }
ALWI void hardmish_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kHardmish, dest);
}

}  // namespace ckernel
