// From one dest register to another.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void copy_dest_values_init() { km::detail::vector_init(km::abi::VectorOp::kCopy); }
ALWI void copy_dest_values(uint32_t from, uint32_t to) {
    km::detail::vector_binary(km::abi::VectorOp::kCopy, from, from, to);
}
template <DataFormat kFormat>
ALWI void copy_dest_values(uint32_t from, uint32_t to) {
    copy_dest_values(from, to);
}

}  // namespace ckernel
