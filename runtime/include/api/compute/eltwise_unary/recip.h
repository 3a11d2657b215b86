// 1 / x.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

enum class ReciprocalDestAcc { BF16, FP32 };
enum class ReciprocalApproxMode { Default, Precise, Approximate };

namespace detail {

constexpr bool approximates(ReciprocalApproxMode mode) {
    return mode == ReciprocalApproxMode::Default ? APPROX
                                                 : mode == ReciprocalApproxMode::Approximate;
}

}  // namespace detail

template <ReciprocalDestAcc kDest = ReciprocalDestAcc{DST_ACCUM_MODE},
          ReciprocalApproxMode kMode = ReciprocalApproxMode::Default>
ALWI void recip_tile_init() {
    km::detail::vector_init<kDest == ReciprocalDestAcc::FP32>(km::abi::VectorOp::kRecip,
                                                              detail::approximates(kMode));
}

template <ReciprocalDestAcc kDest = ReciprocalDestAcc{DST_ACCUM_MODE},
          ReciprocalApproxMode kMode = ReciprocalApproxMode::Default>
ALWI void recip_tile(uint32_t dest, VectorMode mode = VectorMode::RC) {
    km::detail::vector_unary<kDest == ReciprocalDestAcc::FP32>(
        km::abi::VectorOp::kRecip, dest, 0, km::detail::approximate_if(detail::approximates(kMode)),
        mode);
}

}  // namespace ckernel
