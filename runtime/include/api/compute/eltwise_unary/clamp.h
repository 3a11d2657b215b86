// Holding values between two limits, which are a float32's bits or int32s.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void clamp_tile_init() { km::detail::vector_init(km::abi::VectorOp::kClamp); }
ALWI void clamp_tile(uint32_t dest, uint32_t least, uint32_t most) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kClamp, dest, least, most);
}
ALWI void clamp_tile_int32(uint32_t dest, uint32_t least, uint32_t most) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kClampInt, dest, least, most);
}

}  // namespace ckernel
