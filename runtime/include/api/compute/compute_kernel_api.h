// The vector unit's operations that have no header of their own. Scalars are a float32's bits.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <bool kFast = false>
ALWI void sigmoid_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kSigmoid, kFast);
}
template <VectorMode kMode = VectorMode::RC, bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void sigmoid_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSigmoid, dest, 0,
                                    km::detail::approximate_if(kFast), kMode);
}

ALWI void silu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSilu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void silu_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSilu, dest);
}

template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kTanh, kFast);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kTanh, dest, 0,
                                    km::detail::approximate_if(kFast));
}

// kFast only leaves out a step that cleans up denormals and NaNs.
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLog);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLog, dest);
}

ALWI void abs_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAbs); }
ALWI void abs_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kAbs, dest); }

ALWI void square_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSquare); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void square_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSquare, dest);
}

ALWI void unary_max_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMaxScalar); }
ALWI void unary_max_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kMaxScalar, dest, scalar);
}
ALWI void unary_min_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMinScalar); }
ALWI void unary_min_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kMinScalar, dest, scalar);
}

}  // namespace ckernel
