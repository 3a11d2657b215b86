// To and from 8-bit integers, with a scale for each value. A zero point is a float32's bits. The
// int8 forms take and give a byte, as a uint8 buffer holds it.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

// round(x * scale + zero_point). The init says to which range it is held.
ALWI void quant_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kQuantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kQuantiseInt, zero_point,
                            km::abi::Quantised::kSigned);
}
ALWI void quant_uint8_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kQuantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kQuantiseInt, zero_point,
                            km::abi::Quantised::kUint8);
}
ALWI void quant_int8_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kQuantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kQuantiseInt, zero_point, km::abi::Quantised::kInt8);
}
ALWI void quant_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kQuantiseInt, x, scale, out);
}
ALWI void quant_int8_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kQuantiseInt, x, scale, out);
}

// The same, from an integer.
ALWI void requant_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kSigned);
}
ALWI void requant_uint8_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kUint8);
}
ALWI void requant_int8_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kInt8);
}
ALWI void requant_int8_in_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kSigned);
}
ALWI void requant_int8_in_uint8_out_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kUint8);
}
ALWI void requant_int8_in_int8_out_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kRequantiseInt);
    km::detail::vector_give(km::abi::VectorOp::kRequantiseInt, zero_point,
                            km::abi::Quantised::kInt8);
}
ALWI void requant_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRequantiseInt, x, scale, out);
}
ALWI void requant_int8_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRequantiseInt, x, scale, out);
}
ALWI void requant_int8_in_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRequantiseInt, x, scale, out, km::abi::kVariant);
}
ALWI void requant_int8_in_int8_out_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kRequantiseInt, x, scale, out, km::abi::kVariant);
}

// (x + zero_point) * scale.
ALWI void dequant_tile_init(uint32_t zero_point) {
    km::detail::vector_init(km::abi::VectorOp::kDequantise);
    km::detail::vector_give(km::abi::VectorOp::kDequantise, zero_point);
}
ALWI void dequant_int8_tile_init(uint32_t zero_point) { dequant_tile_init(zero_point); }
ALWI void dequant_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kDequantise, x, scale, out);
}
ALWI void dequant_int8_tile(uint32_t x, uint32_t scale, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kDequantise, x, scale, out, km::abi::kVariant);
}

}  // namespace ckernel
