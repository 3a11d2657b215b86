// cap * tanh(x / cap). Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void softcap_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSoftcap); }
ALWI void softcap_tile(uint32_t dest, uint32_t cap, uint32_t reciprocal_of_cap) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kSoftcap, dest, cap, reciprocal_of_cap);
}

}  // namespace ckernel
