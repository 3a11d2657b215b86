// One number minus each value.
#pragma once

#include "api/compute/eltwise_unary/binop_with_scalar.h"
#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void rsub_tile_init() { binop_with_scalar_tile_init(); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void rsub_tile(uint32_t dest, uint32_t float_bits) {
    rsub_unary_tile<kWide>(dest, float_bits);
}

ALWI void rsub_unary_int32_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kRsubScalarInt);
}
ALWI void rsub_unary_int32_tile(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kRsubScalarInt, dest, integer);
}

}  // namespace ckernel
