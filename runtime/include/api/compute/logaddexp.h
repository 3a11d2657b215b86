// log(exp(a) + exp(b)), without overflow.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void logaddexp_binary_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLogAddExp);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void logaddexp_binary_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary<kWide>(km::abi::VectorOp::kLogAddExp, a, b, out);
}

}  // namespace ckernel
