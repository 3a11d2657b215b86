// And, or and exclusive or, between dest registers.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void binary_bitwise_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAndInt); }

template <DataFormat kFormat>
ALWI void bitwise_and_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAndInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}
template <DataFormat kFormat>
ALWI void bitwise_or_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kOrInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}
template <DataFormat kFormat>
ALWI void bitwise_xor_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kXorInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
