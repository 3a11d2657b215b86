// What the headers of vector operations are made of.
#pragma once

#include "api/compute/common.h"
#include "komorebi/virtual/vector/abi.h"

namespace km::detail {

// The CPU that drives the unit, as COMPILE_FOR_TRISC numbers it. Each works on its own half of
// dest.
constexpr int kByMath = 1, kByPack = 2;

constexpr uint32_t faces_of(ckernel::VectorMode mode) {
    using Mode = ckernel::VectorMode;
    return mode == Mode::RC ? 0b1111 : mode == Mode::R ? 0b0011 : mode == Mode::C ? 0b0101 : 0b0001;
}

constexpr uint32_t approximate_if(bool wanted) { return wanted ? abi::kApproximate : 0u; }
constexpr uint32_t variant_if(bool first, bool second = false) {
    return (first ? abi::kVariant : 0u) | (second ? abi::kSecondVariant : 0u);
}
constexpr uint32_t misplaced_if(bool so) { return so ? abi::kMisplaced : 0u; }

constexpr uint32_t flags_of(ckernel::DstRoundingMode mode) {
    return mode == ckernel::DstRoundingMode::NearestEven ? abi::kNearestEven : 0u;
}

// 0 for floats.
constexpr uint32_t flags_of(DataFormat format) {
    return format == DataFormat::Int32    ? abi::kInt32
           : format == DataFormat::UInt32 ? abi::kUint32
           : format == DataFormat::UInt16 ? abi::kUint16
                                          : 0u;
}

template <DataFormat kFormat>
constexpr uint32_t integer_flags() {
    static_assert(flags_of(kFormat), "integer arithmetic takes Int32, UInt32 and UInt16");
    return flags_of(kFormat);
}

template <DataFormat kFormat>
constexpr uint32_t float_flags() {
    static_assert(kFormat == DataFormat::Float32 || kFormat == DataFormat::Float16_b,
                  "this operation takes Float32 and Float16_b");
    return 0;
}

template <bool kWide, int kCpu, class... Arguments>
ALWI void drive([[maybe_unused]] Arguments... arguments) {
    expect_dest<kWide>();
    if constexpr (COMPILE_FOR_TRISC == kCpu) call(static_cast<uint32_t>(arguments)...);
}

template <bool kWide = DST_ACCUM_MODE, int kCpu = kByMath>
ALWI void vector_init(VectorOp op, bool approximate = false) {
    drive<kWide, kCpu>(abi::kVectorInit, op, approximate);
}

// After an init that has arguments of its own.
template <int kCpu = kByMath, class Second = uint32_t>
ALWI void vector_give(VectorOp op, uint32_t first, Second second = 0) {
    drive<DST_ACCUM_MODE, kCpu>(abi::kVectorGive, op, first, second);
}

template <bool kWide = DST_ACCUM_MODE, int kCpu = kByMath>
ALWI void vector_unary(VectorOp op, uint32_t dest, uint32_t scalar = 0, uint32_t flags = 0,
                       ckernel::VectorMode mode = ckernel::VectorMode::RC) {
    drive<kWide, kCpu>(abi::kVector, op, flags | faces_of(mode), dest, dest, dest, scalar);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void vector_binary(VectorOp op, uint32_t a, uint32_t b, uint32_t out, uint32_t flags = 0,
                        ckernel::VectorMode mode = ckernel::VectorMode::RC) {
    drive<kWide, kByMath>(abi::kVector, op, flags | faces_of(mode), a, b, out, 0);
}

// A third register goes in place of the second scalar, and a third scalar in place of `b`.
template <bool kWide = DST_ACCUM_MODE, int kCpu = kByMath>
ALWI void vector_call(VectorOp op, uint32_t a, uint32_t b, uint32_t out, uint32_t scalar,
                      uint32_t second_scalar = 0, uint32_t flags = 0) {
    drive<kWide, kCpu>(abi::kVector, op, flags | abi::kFaces, a, b, out, scalar, second_scalar);
}

template <bool kWide = DST_ACCUM_MODE, int kCpu = kByMath>
ALWI void vector_with_scalars(VectorOp op, uint32_t dest, uint32_t first, uint32_t second,
                              uint32_t flags = 0) {
    vector_call<kWide, kCpu>(op, dest, dest, dest, first, second, flags);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void vector_ternary(VectorOp op, uint32_t a, uint32_t b, uint32_t c, uint32_t out,
                         uint32_t flags = 0, uint32_t scalar = 0) {
    vector_call<kWide>(op, a, b, out, scalar, c, flags);
}

}  // namespace km::detail
