// Each value is loaded and stored again.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void identity_tile_init() { km::detail::vector_init(km::abi::VectorOp::kIdentity); }
ALWI void identity_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kIdentity, dest);
}
ALWI void identity_tile_uint32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kIdentityInt, dest, 0, km::abi::kUint32);
}

}  // namespace ckernel
