// Comparing the integers of two dest registers. Each gives 1 or 0.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <DataFormat kFormat>
ALWI void eq_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kEqualInt);
}
template <DataFormat kFormat>
ALWI void eq_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kEqualInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

template <DataFormat kFormat>
ALWI void ne_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kNotEqualInt);
}
template <DataFormat kFormat>
ALWI void ne_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kNotEqualInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

template <DataFormat kFormat>
ALWI void lt_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kLessInt);
}
template <DataFormat kFormat>
ALWI void lt_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kLessInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

template <DataFormat kFormat>
ALWI void le_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kAtMostInt);
}
template <DataFormat kFormat>
ALWI void le_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAtMostInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

template <DataFormat kFormat>
ALWI void gt_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kGreaterInt);
}
template <DataFormat kFormat>
ALWI void gt_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kGreaterInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

template <DataFormat kFormat>
ALWI void ge_int_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kAtLeastInt);
}
template <DataFormat kFormat>
ALWI void ge_int_tile(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAtLeastInt, a, b, out,
                              km::detail::integer_flags<kFormat>());
}

}  // namespace ckernel
