// 1 where a value is 0, and else 0, in the operand's format.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void logical_not_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLogicalNot); }
template <DataFormat kFormat>
ALWI void logical_not_tile(uint32_t dest) {
    constexpr uint32_t kInteger = km::detail::flags_of(kFormat);
    km::detail::vector_unary(
        kInteger ? km::abi::VectorOp::kLogicalNotInt : km::abi::VectorOp::kLogicalNot, dest, 0,
        kInteger);
}

}  // namespace ckernel
