// x where it is over a threshold, and else one number. Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void threshold_tile_init() { km::detail::vector_init(km::abi::VectorOp::kThreshold); }
ALWI void threshold_tile(uint32_t dest, uint32_t threshold, uint32_t otherwise) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kThreshold, dest, threshold, otherwise);
}

}  // namespace ckernel
