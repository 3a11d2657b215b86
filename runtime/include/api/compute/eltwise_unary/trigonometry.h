// The circular and the hyperbolic functions and their inverses, in radians.
// tanh is in compute_kernel_api.h.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void sin_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSin); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void sin_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSin, dest);
}

ALWI void cos_tile_init() { km::detail::vector_init(km::abi::VectorOp::kCos); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void cos_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kCos, dest);
}

ALWI void tan_tile_init() { km::detail::vector_init(km::abi::VectorOp::kTan); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void tan_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kTan, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void asin_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAsin);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void asin_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAsin, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void acos_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAcos);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void acos_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAcos, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void atan_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAtan);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void atan_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAtan, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void sinh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kSinh);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sinh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSinh, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void cosh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kCosh);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void cosh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kCosh, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void asinh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAsinh);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void asinh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAsinh, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void acosh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAcosh);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void acosh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAcosh, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void atanh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kAtanh);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void atanh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAtanh, dest);
}

}  // namespace ckernel
