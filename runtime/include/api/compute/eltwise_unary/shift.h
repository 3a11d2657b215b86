// Shifting every integer by the same number of bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void left_shift_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kLeftShiftScalarInt);
}
template <DataFormat kFormat>
ALWI void left_shift_tile(uint32_t dest, uint32_t bits) {
    km::detail::vector_unary(km::abi::VectorOp::kLeftShiftScalarInt, dest, bits,
                             km::detail::integer_flags<kFormat>());
}

// An int32 keeps its sign.
ALWI void right_shift_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kRightShiftScalarInt);
}
template <DataFormat kFormat>
ALWI void right_shift_tile(uint32_t dest, uint32_t bits) {
    km::detail::vector_unary(km::abi::VectorOp::kRightShiftScalarInt, dest, bits,
                             km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
