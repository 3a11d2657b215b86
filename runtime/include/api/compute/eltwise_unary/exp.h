// e to the power of each value.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

enum class InputClamping : uint8_t { None, ClampToNegative };

namespace detail {

constexpr km::abi::VectorOp exp_of(bool fast, InputClamping clamping) {
    using km::abi::VectorOp;
    return fast && clamping == InputClamping::None ? VectorOp::kUnclampedExp : VectorOp::kExp;
}

template <int kCpu, bool kFast, uint32_t kScale, InputClamping kClamping, bool kWide>
ALWI void init_exp() {
    km::detail::vector_init<kWide, kCpu>(exp_of(kFast, kClamping), kFast);
    if constexpr (kFast && kScale != 0x3f800000) {
        km::detail::vector_give<kCpu>(exp_of(kFast, kClamping), kScale);
    }
}

// Eight iterations are one face. Without a mode, more go on through the faces that follow.
template <int kCpu, bool kFast, bool kScaled, InputClamping kClamping, int kIterations, bool kWide>
ALWI void run_exp(uint32_t dest, VectorMode mode, uint16_t scale) {
    static_assert(kIterations % 8 == 0 && kIterations >= 8 && kIterations <= 32,
                  "exp of a part of a face, or of over a tile, is not on the virtual card");
    static_assert(
        !kFast || kIterations == 8 || (kClamping == InputClamping::None && kIterations == 32),
        "a card's fast exp does 8 iterations, or 32 with InputClamping::None");
    if (kIterations > 8 && km::detail::faces_of(mode) != 1) {
        km::detail::stop_for_want_of("An exp of over 8 iterations for each of several faces");
    }
    constexpr uint32_t kFaces = (1 << kIterations / 8) - 1;
    km::detail::vector_unary<kWide, kCpu>(exp_of(kFast, kClamping), dest,
                                          kScaled ? uint32_t{scale} << 16 : 0x3f800000,
                                          km::detail::approximate_if(kFast) | kFaces, mode);
}

}  // namespace detail

// The fast form first multiplies each value by kScale, a float32's bits.
template <bool kFast = false, uint32_t kScale = 0x3f800000,
          InputClamping kClamping = InputClamping::ClampToNegative, bool kWide = DST_ACCUM_MODE>
ALWI void exp_tile_init() {
    detail::init_exp<km::detail::kByMath, kFast, kScale, kClamping, kWide>();
}
// With kScaled, the other form first multiplies each value by `scale`, a bfloat16's bits.
template <bool kFast = false, bool kScaled = false,
          InputClamping kClamping = InputClamping::ClampToNegative, int kIterations = 8,
          bool kWide = DST_ACCUM_MODE>
ALWI void exp_tile(uint32_t dest, VectorMode mode = VectorMode::RC, uint16_t scale = 0x3f80) {
    detail::run_exp<km::detail::kByMath, kFast, kScaled, kClamping, kIterations, kWide>(dest, mode,
                                                                                        scale);
}

template <bool kFast = false, uint32_t kScale = 0x3f800000,
          InputClamping kClamping = InputClamping::ClampToNegative, bool kWide = DST_ACCUM_MODE>
ALWI void exp_packthread_tile_init() {
    detail::init_exp<km::detail::kByPack, kFast, kScale, kClamping, kWide>();
}
template <bool kFast = false, bool kScaled = false,
          InputClamping kClamping = InputClamping::ClampToNegative, int kIterations = 8,
          bool kWide = DST_ACCUM_MODE>
ALWI void exp_packthread_tile(uint32_t dest, VectorMode mode = VectorMode::RC,
                              uint16_t scale = 0x3f80) {
    detail::run_exp<km::detail::kByPack, kFast, kScaled, kClamping, kIterations, kWide>(dest, mode,
                                                                                        scale);
}

}  // namespace ckernel
