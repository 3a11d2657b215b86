// Comparing with one number, or with zero. The result is 1 or 0, in the operand's format.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

ALWI void unary_eq_tile_init() { km::detail::vector_init(km::abi::VectorOp::kEqualScalar); }
ALWI void unary_eq_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kEqualScalar, dest, scalar);
}
ALWI void unary_eq_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kEqualScalarInt, dest, integer);
}

ALWI void unary_ne_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNotEqualScalar); }
ALWI void unary_ne_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualScalar, dest, scalar);
}
ALWI void unary_ne_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualScalarInt, dest, integer);
}

ALWI void unary_lt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLessScalar); }
ALWI void unary_lt_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kLessScalar, dest, scalar);
}
ALWI void unary_lt_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kLessScalarInt, dest, integer);
}

ALWI void unary_le_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtMostScalar); }
ALWI void unary_le_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kAtMostScalar, dest, scalar);
}
ALWI void unary_le_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kAtMostScalarInt, dest, integer);
}

ALWI void unary_gt_tile_init() { km::detail::vector_init(km::abi::VectorOp::kGreaterScalar); }
ALWI void unary_gt_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kGreaterScalar, dest, scalar);
}
ALWI void unary_gt_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kGreaterScalarInt, dest, integer);
}

ALWI void unary_ge_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtLeastScalar); }
ALWI void unary_ge_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kAtLeastScalar, dest, scalar);
}
ALWI void unary_ge_tile_int32(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kAtLeastScalarInt, dest, integer);
}

ALWI void eqz_tile_init() { km::detail::vector_init(km::abi::VectorOp::kEqualZero); }
ALWI void eqz_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kEqualZero, dest); }
ALWI void eqz_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kEqualZeroInt, dest);
}
ALWI void eqz_tile_uint32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kEqualZeroInt, dest, 0, km::abi::kUint32);
}
ALWI void eqz_tile_uint16(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kEqualZeroInt, dest, 0, km::abi::kUint16);
}

ALWI void nez_tile_init() { km::detail::vector_init(km::abi::VectorOp::kNotEqualZero); }
ALWI void nez_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualZero, dest);
}
ALWI void nez_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualZeroInt, dest);
}
ALWI void nez_tile_uint32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualZeroInt, dest, 0, km::abi::kUint32);
}
ALWI void nez_tile_uint16(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kNotEqualZeroInt, dest, 0, km::abi::kUint16);
}

ALWI void ltz_tile_init() { km::detail::vector_init(km::abi::VectorOp::kLessZero); }
ALWI void ltz_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kLessZero, dest); }
ALWI void ltz_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kLessZeroInt, dest);
}

ALWI void lez_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtMostZero); }
ALWI void lez_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kAtMostZero, dest);
}
ALWI void lez_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kAtMostZeroInt, dest);
}

ALWI void gtz_tile_init() { km::detail::vector_init(km::abi::VectorOp::kGreaterZero); }
ALWI void gtz_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kGreaterZero, dest);
}
ALWI void gtz_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kGreaterZeroInt, dest);
}

ALWI void gez_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAtLeastZero); }
ALWI void gez_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kAtLeastZero, dest);
}
ALWI void gez_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kAtLeastZeroInt, dest);
}

}  // namespace ckernel
