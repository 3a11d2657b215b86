// Partial sums of the int32s in a dest register.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void sfpu_sum_int_init() { km::detail::vector_init(km::abi::VectorOp::kFoldRowsInt); }
// Each of the first four rows becomes the sum of every fourth row.
ALWI void sfpu_sum_int_col(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kFoldRowsInt, dest, 0, km::abi::kInt32);
}
// Each even column n below 16 becomes the sum of columns n, n + 1, n + 16 and n + 17.
ALWI void sfpu_sum_int_row(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kFoldColumnsInt, dest, 0, km::abi::kInt32);
}

// Adds the next register. As in tt-metal, the other arguments count for nothing.
ALWI void sfpu_add_int(uint32_t dest, uint32_t /*offset*/ = 2, int32_t /*iterations*/ = 8) {
    km::detail::vector_binary(km::abi::VectorOp::kAddNextInt, dest, dest + 1, dest);
}

}  // namespace ckernel
