// 1 where |a - b| <= absolute + relative * |b|, and else 0. The tolerances are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void isclose_binary_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIsClose); }
template <bool kNansAreEqual = false>
ALWI void isclose_binary_tile(uint32_t a, uint32_t b, uint32_t out, uint32_t relative,
                              uint32_t absolute) {
    km::detail::vector_call(km::abi::VectorOp::kIsClose, a, b, out, relative, absolute,
                            km::detail::variant_if(kNansAreEqual));
}

}  // namespace ckernel
