// Shifting the integers of one dest register by those of another.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void binary_shift_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLeftShiftInt); }

template <DataFormat kFormat>
ALWI void binary_left_shift_tile(uint32_t a, uint32_t bits, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLeftShiftInt, a, bits, out,
                              km::detail::integer_flags<kFormat>());
}
// An int32 keeps its sign.
template <DataFormat kFormat>
ALWI void binary_right_shift_tile(uint32_t a, uint32_t bits, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRightShiftInt, a, bits, out,
                              km::detail::integer_flags<kFormat>() |
                                  km::detail::variant_if(kFormat == DataFormat::UInt32));
}
template <DataFormat kFormat>
ALWI void binary_logical_right_shift_tile(uint32_t a, uint32_t bits, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRightShiftInt, a, bits, out,
                              km::detail::integer_flags<kFormat>() | km::abi::kUint32);
}

}  // namespace ckernel
