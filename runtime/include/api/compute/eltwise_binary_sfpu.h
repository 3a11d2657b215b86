// Arithmetic between dest registers, on the vector unit. The three may coincide.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

ALWI void add_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAdd); }
template <DstRoundingMode kRounding = DstRoundingMode::Default, bool kWide = DST_ACCUM_MODE>
ALWI void add_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kAdd, a, b, out,
                                     km::detail::flags_of(kRounding));
}

ALWI void sub_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSub); }
template <DstRoundingMode kRounding = DstRoundingMode::Default, bool kWide = DST_ACCUM_MODE>
ALWI void sub_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kSub, a, b, out,
                                     km::detail::flags_of(kRounding));
}

ALWI void rsub_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRsub); }
template <DstRoundingMode kRounding = DstRoundingMode::Default, bool kWide = DST_ACCUM_MODE>
ALWI void rsub_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kRsub, a, b, out,
                                     km::detail::flags_of(kRounding));
}

ALWI void mul_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMul); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kMul, a, b, out);
}

ALWI void div_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kDiv); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void div_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kDiv, a, b, out);
}

}  // namespace ckernel
