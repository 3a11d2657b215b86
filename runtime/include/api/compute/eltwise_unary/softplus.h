// log(1 + exp(beta * x)) / beta, or x where beta * x is over a threshold.
// Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

namespace detail {

#ifdef INP_FLOAT32
constexpr uint32_t kSoftplusFlags = km::abi::kVariant;
#else
constexpr uint32_t kSoftplusFlags = 0;
#endif

}  // namespace detail

ALWI void softplus_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSoftplus); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void softplus_tile(uint32_t dest, uint32_t beta, uint32_t reciprocal_of_beta,
                        uint32_t threshold) {
    km::detail::vector_call<kWide>(km::abi::VectorOp::kSoftplus, dest, threshold, dest, beta,
                                   reciprocal_of_beta, detail::kSoftplusFlags);
}
ALWI void softplus_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kSoftplus);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void softplus_tile_pack(uint32_t dest, uint32_t beta, uint32_t reciprocal_of_beta,
                             uint32_t threshold) {
    km::detail::vector_call<kWide, km::detail::kByPack>(km::abi::VectorOp::kSoftplus, dest,
                                                        threshold, dest, beta, reciprocal_of_beta,
                                                        detail::kSoftplusFlags);
}

}  // namespace ckernel
