// The remainder of a / b that has a's sign.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void fmod_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kFmod); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void fmod_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kFmod, a, b, out);
}

ALWI void fmod_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kFmodInt); }
ALWI void fmod_int32_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kFmodInt, a, b, out);
}

}  // namespace ckernel
