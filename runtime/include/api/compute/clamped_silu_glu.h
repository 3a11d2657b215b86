// silu(gate) * up, with gate held to at most 10, and up to within 10 of 0.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void clamped_silu_glu_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kClampedSiluGlu);
}
ALWI void clamped_silu_glu_tile(uint32_t gate, uint32_t up, uint32_t out,
                                VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kClampedSiluGlu, gate, up, out, 0, mode);
}

}  // namespace ckernel
