// Arithmetic between dest registers, on the vector unit. The three may coincide.
#pragma once

#include "komorebi/virtual/vector/calls.h"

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

ALWI void power_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kPower); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void power_binary_tile(uint32_t base, uint32_t exponent, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kPower, base, exponent, out);
}

// Each gives 1 or 0.
ALWI void eq_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kEqual); }
ALWI void eq_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kEqual, a, b, out);
}

ALWI void ne_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNotEqual); }
ALWI void ne_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kNotEqual, a, b, out);
}

ALWI void lt_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLess); }
ALWI void lt_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLess, a, b, out);
}

ALWI void le_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtMost); }
ALWI void le_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAtMost, a, b, out);
}

ALWI void gt_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kGreater); }
ALWI void gt_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kGreater, a, b, out);
}

ALWI void ge_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtLeast); }
ALWI void ge_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAtLeast, a, b, out);
}

}  // namespace ckernel
