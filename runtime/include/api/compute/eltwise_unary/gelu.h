// GELU. As in tt-metal, the default is the fast form: six straight lines.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kGelu, kFast);
}
template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kGelu, dest, 0,
                                    km::detail::approximate_if(kFast));
}
template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile_init_pack() {
    km::detail::vector_init<kWide, km::detail::kByPack>(km::abi::VectorOp::kGelu, kFast);
}
template <bool kFast = true, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_tile_pack(uint32_t dest) {
    km::detail::vector_unary<kWide, km::detail::kByPack>(km::abi::VectorOp::kGelu, dest, 0,
                                                         km::detail::approximate_if(kFast));
}

// By the formula with tanh.
template <bool kFast = false>
ALWI void gelu_tanh_tile_init() {
    km::detail::vector_init(kFast ? km::abi::VectorOp::kFastGeluTanh
                                  : km::abi::VectorOp::kGeluTanh);
}
template <bool kWide = DST_ACCUM_MODE, bool kFast = false>
ALWI void gelu_tanh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(
        kFast ? km::abi::VectorOp::kFastGeluTanh : km::abi::VectorOp::kGeluTanh, dest);
}
template <bool kFast = false>
ALWI void gelu_tanh_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(
        kFast ? km::abi::VectorOp::kFastGeluTanh : km::abi::VectorOp::kGeluTanh);
}
template <bool kWide = DST_ACCUM_MODE, bool kFast = false>
ALWI void gelu_tanh_tile_pack(uint32_t dest) {
    km::detail::vector_unary<kWide, km::detail::kByPack>(
        kFast ? km::abi::VectorOp::kFastGeluTanh : km::abi::VectorOp::kGeluTanh, dest);
}

template <bool kFast = false>
ALWI void gelu_derivative_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kGeluDerivative);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void gelu_derivative_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kGeluDerivative, dest);
}

}  // namespace ckernel
