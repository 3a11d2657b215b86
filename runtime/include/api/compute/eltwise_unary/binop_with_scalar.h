// Arithmetic between a dest register and one number, given as a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

enum { ADD_UNARY, SUB_UNARY, MUL_UNARY, DIV_UNARY, RSUB_UNARY };

ALWI void binop_with_scalar_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAddScalar); }

template <bool kWide = DST_ACCUM_MODE>
ALWI void add_unary_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kAddScalar, dest, scalar);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_unary_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSubScalar, dest, scalar);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void rsub_unary_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kRsubScalar, dest, scalar);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_unary_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kMulScalar, dest, scalar);
}
// As in tt-metal, this multiplies: the caller passes 1 / the divisor.
template <bool kWide = DST_ACCUM_MODE>
ALWI void div_unary_tile(uint32_t dest, uint32_t reciprocal) {
    mul_unary_tile<kWide>(dest, reciprocal);
}

ALWI void add_unary_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kAddScalarInt, dest, integer);
}
ALWI void sub_unary_tile_int32(uint32_t dest, uint32_t integer) {
    add_unary_tile_int32(dest, -integer);
}

}  // namespace ckernel
