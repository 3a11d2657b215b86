// scale * elu(x). Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void selu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSelu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void selu_tile(uint32_t dest, uint32_t scale, uint32_t alpha) {
    km::detail::vector_with_scalars<kWide>(km::abi::VectorOp::kSelu, dest, scale, alpha);
}
ALWI void selu_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kSelu);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void selu_tile_pack(uint32_t dest, uint32_t scale, uint32_t alpha) {
    km::detail::vector_with_scalars<kWide, km::detail::kByPack>(km::abi::VectorOp::kSelu, dest,
                                                                scale, alpha);
}

}  // namespace ckernel
