// Holding values between two limits, which are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void hardtanh_tile_init() { km::detail::vector_init(km::abi::VectorOp::kHardtanh); }
ALWI void hardtanh_tile(uint32_t dest, uint32_t least, uint32_t most) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kHardtanh, dest, least, most);
}
ALWI void hardtanh_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kHardtanh);
}
ALWI void hardtanh_tile_pack(uint32_t dest, uint32_t least, uint32_t most) {
    km::detail::vector_with_scalars<DST_ACCUM_MODE, km::detail::kByPack>(
        km::abi::VectorOp::kHardtanh, dest, least, most);
}

}  // namespace ckernel
