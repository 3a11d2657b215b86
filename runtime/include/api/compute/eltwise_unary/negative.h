// -x.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

ALWI void negative_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNegative); }
ALWI void negative_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNegative, dest);
}

}  // namespace ckernel
