// And, or and exclusive or, between a dest register and one integer.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void bitwise_and_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAndScalarInt); }
template <DataFormat kFormat>
ALWI void bitwise_and_tile(uint32_t dest, uint32_t bits) {
    km::detail::vector_unary(km::abi::VectorOp::kAndScalarInt, dest, bits,
                             km::detail::integer_flags<kFormat>());
}

ALWI void bitwise_or_tile_init() { km::detail::vector_init(km::abi::VectorOp::kOrScalarInt); }
template <DataFormat kFormat>
ALWI void bitwise_or_tile(uint32_t dest, uint32_t bits) {
    km::detail::vector_unary(km::abi::VectorOp::kOrScalarInt, dest, bits,
                             km::detail::integer_flags<kFormat>());
}

ALWI void bitwise_xor_tile_init() { km::detail::vector_init(km::abi::VectorOp::kXorScalarInt); }
template <DataFormat kFormat>
ALWI void bitwise_xor_tile(uint32_t dest, uint32_t bits) {
    km::detail::vector_unary(km::abi::VectorOp::kXorScalarInt, dest, bits,
                             km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
