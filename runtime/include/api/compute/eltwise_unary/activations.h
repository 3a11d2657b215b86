// Activation functions that have no header of their own. Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void hardsigmoid_tile_init() { km::detail::vector_init(km::abi::VectorOp::kHardsigmoid); }
ALWI void hardsigmoid_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kHardsigmoid, dest);
}
ALWI void hardsigmoid_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kHardsigmoid);
}
ALWI void hardsigmoid_tile_pack(uint32_t dest) {
    km::detail::vector_unary<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kHardsigmoid,
                                                                  dest);
}

ALWI void softsign_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSoftsign, APPROX); }
ALWI void softsign_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kSoftsign, dest, 0,
                             km::detail::approximate_if(APPROX));
}

ALWI void celu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kCelu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void celu_tile(uint32_t dest, uint32_t alpha, uint32_t reciprocal_of_alpha) {
    km::detail::vector_with_scalars<kWide>(km::abi::VectorOp::kCelu, dest, alpha,
                                           reciprocal_of_alpha);
}

ALWI void softshrink_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSoftshrink); }
ALWI void softshrink_tile(uint32_t dest, uint32_t lambda) {
    km::detail::vector_unary(km::abi::VectorOp::kSoftshrink, dest, lambda);
}

ALWI void hardshrink_tile_init() { km::detail::vector_init(km::abi::VectorOp::kHardshrink); }
ALWI void hardshrink_tile(uint32_t dest, uint32_t lambda) {
    km::detail::vector_unary(km::abi::VectorOp::kHardshrink, dest, lambda);
}

}  // namespace ckernel
