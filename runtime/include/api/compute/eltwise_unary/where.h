// One of two registers, as a third says. Any bit that is set makes a condition true.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void where_tile_init() { km::detail::vector_init(km::abi::VectorOp::kWhere); }
template <DataFormat kFormat>
ALWI void where_tile(uint32_t condition, uint32_t if_true, uint32_t if_false, uint32_t out) {
    km::detail::vector_ternary(km::abi::VectorOp::kWhere, condition, if_true, if_false, out);
}

}  // namespace ckernel
