// The remainder of a / b that has b's sign.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void remainder_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRemainder); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void remainder_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kRemainder, a, b, out);
}

ALWI void remainder_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kRemainderInt); }
ALWI void remainder_int32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRemainderInt, a, b, out);
}

ALWI void remainder_uint32_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kRemainderInt);
}
ALWI void remainder_uint32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRemainderInt, a, b, out, km::abi::kUint32);
}

}  // namespace ckernel
