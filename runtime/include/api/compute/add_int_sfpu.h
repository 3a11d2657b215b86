// Integer arithmetic between dest registers. It wraps around.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void add_int_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAddInt); }
template <DataFormat kFormat>
ALWI void add_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAddInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
