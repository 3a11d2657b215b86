// Setting every value of a dest register.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void fill_tile_init() { km::detail::vector_init(km::abi::VectorOp::kFill); }
ALWI void fill_tile_bitcast(uint32_t dest, uint32_t float_bits) {
    km::detail::vector_unary(km::abi::VectorOp::kFill, dest, float_bits);
}
ALWI void fill_tile(uint32_t dest, float value) {
    fill_tile_bitcast(dest, __builtin_bit_cast(uint32_t, value));
}
template <DataFormat kFormat>
ALWI void fill_tile_int(uint32_t dest, uint32_t value) {
    km::detail::vector_unary(km::abi::VectorOp::kFillInt, dest, value,
                             km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
