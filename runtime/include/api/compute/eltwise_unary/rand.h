// Uniform random numbers. The same seed gives the same ones again, but not silicon's.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void rand_tile_init(uint32_t seed = 0, uint32_t stream = 0) {
    km::detail::vector_init(km::abi::VectorOp::kRandom);
    km::detail::vector_give(km::abi::VectorOp::kRandom, seed + stream * 0x9e3779b9);
}
// From `least` to `least + range`, each a float32's bits.
ALWI void rand_tile(uint32_t dest, uint32_t least, uint32_t range) {
    km::detail::vector_with_scalars(km::abi::VectorOp::kRandom, dest, least, range);
}

}  // namespace ckernel
