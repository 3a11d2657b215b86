// The number next to `from`, in the direction of `to`.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void nextafter_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNextAfter); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void nextafter_binary_tile(uint32_t from, uint32_t to, uint32_t out) {
    static_assert(kWide, "a float32's step needs fp32_dest_acc_en: use nextafter_bf16_binary_tile");
    km::detail::vector_call<kWide>(km::abi::VectorOp::kNextAfter, from, to, out, 1);
}

ALWI void nextafter_bf16_binary_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kNextAfter);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void nextafter_bf16_binary_tile(uint32_t from, uint32_t to, uint32_t out) {
    km::detail::vector_call<kWide>(km::abi::VectorOp::kNextAfter, from, to, out, 1 << 16);
}

}  // namespace ckernel
