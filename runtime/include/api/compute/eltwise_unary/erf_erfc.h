// The error function, and 1 minus it.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast = true>
ALWI void erf_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kErf);
}
template <bool kFast = true>
ALWI void erf_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kErf, dest);
}

ALWI void erfc_tile_init() { km::detail::vector_init(km::abi::VectorOp::kErfc); }
ALWI void erfc_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kErfc, dest); }

}  // namespace ckernel
