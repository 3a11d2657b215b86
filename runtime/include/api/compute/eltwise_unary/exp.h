// e to the power of each value.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

enum class InputClamping : uint8_t { None, ClampToNegative };

template <bool kFast = false, uint32_t kScale = 0x3f800000,
          InputClamping kClamping = InputClamping::ClampToNegative, bool kWide = DST_ACCUM_MODE>
ALWI void exp_tile_init() {
    static_assert(!kFast || (kScale == 0x3f800000 && kClamping == InputClamping::ClampToNegative),
                  "the fast exp with a scale, or without clamping, is not on the virtual card");
    km::detail::vector_init<kWide>(km::abi::VectorOp::kExp, kFast);
}

// With kScaled, each value is first multiplied by `scale`, a bfloat16's bits.
template <bool kFast = false, bool kScaled = false,
          InputClamping kClamping = InputClamping::ClampToNegative, int kIterations = 8,
          bool kWide = DST_ACCUM_MODE>
ALWI void exp_tile(uint32_t dest, VectorMode mode = VectorMode::RC, uint16_t scale = 0x3f80) {
    static_assert(!kFast || (!kScaled && kClamping == InputClamping::ClampToNegative),
                  "the fast exp with a scale, or without clamping, is not on the virtual card");
    static_assert(kIterations == 8, "exp of a part of a face is not on the virtual card");
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kExp, dest,
                                    kScaled ? uint32_t{scale} << 16 : 0x3f800000,
                                    km::detail::approximate_if(kFast), mode);
}

}  // namespace ckernel
