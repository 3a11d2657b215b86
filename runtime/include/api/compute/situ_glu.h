// sigmoid(gate) * gate * up, with gate softly capped at 4, and up at 25.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void situ_glu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSituGlu); }
ALWI void situ_glu_tile(uint32_t gate, uint32_t up, uint32_t out,
                        VectorMode mode = VectorMode::RC) {
    km::detail::vector_binary(km::abi::VectorOp::kSituGlu, gate, up, out, 0, mode);
}

}  // namespace ckernel
