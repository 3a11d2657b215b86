// What the api/compute headers are made of. Each step acts on the CPU that owns its unit, and is
// nothing on the other two.
#pragma once

#include "api/compute/common_globals.h"
#include "komorebi/virtual/call.h"
#include "komorebi/virtual/compute_abi.h"
#include "komorebi/virtual/lacking.h"

namespace km::detail {

using abi::Axis;
using abi::MatrixOp;
using abi::Operation;
using abi::VectorOp;

template <class... Arguments>
ALWI void on_unpack([[maybe_unused]] Arguments... arguments) {
    if constexpr (COMPILE_FOR_TRISC == 0) call(static_cast<uint32_t>(arguments)...);
}
template <class... Arguments>
ALWI void on_math([[maybe_unused]] Arguments... arguments) {
    if constexpr (COMPILE_FOR_TRISC == 1) call(static_cast<uint32_t>(arguments)...);
}
template <class... Arguments>
ALWI void on_pack([[maybe_unused]] Arguments... arguments) {
    if constexpr (COMPILE_FOR_TRISC == 2) call(static_cast<uint32_t>(arguments)...);
}

// Many calls take dest's width as a template argument.
template <bool kWide>
ALWI void expect_dest() {
    static_assert(kWide == DST_ACCUM_MODE,
                  "a dest width other than fp32_dest_acc_en's is not on the virtual card");
}

ALWI void start_up(uint32_t source_a, uint32_t source_b, uint32_t out, uint32_t flags) {
    call(abi::kStartup, source_a, source_b, out, flags);
}

constexpr uint32_t kTransposed = abi::kSwapFaces | abi::kWithinFaces;

constexpr uint32_t transposition_of(bool swap_faces, bool within_faces) {
    return (swap_faces ? abi::kSwapFaces : 0u) | (within_faces ? abi::kWithinFaces : 0u);
}

ALWI void set_unpackers(abi::UnpackerSetting setting) {
    on_unpack(abi::kUnpackerMode, setting.first_word(), setting.second_word());
}
ALWI void unpacker_init(Operation operation, uint32_t transposition = 0,
                        uint32_t copied = abi::kNoBuffer) {
    set_unpackers({abi::UnpackerMode::kKeep, copied + 1, transposition, operation.unpacking()});
}

ALWI void math_init(Operation operation, bool accumulate = false,
                    MathFidelity fidelity = MATH_FIDELITY) {
    const uint32_t phases = fidelity == MathFidelity::LoFi ? 1 : uint32_t(fidelity);
    const abi::MathSetting setting{accumulate, fidelity == MATH_FIDELITY ? 0 : phases};
    on_math(abi::kInit, operation.word(), setting.word());
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void matrix_init(Operation operation, bool accumulate = false, uint32_t transposition = 0) {
    expect_dest<kWide>();
    unpacker_init(operation, transposition);
    math_init(operation, accumulate);
}

// For an operation that only brings the tiles of `buffer` to dest.
template <bool kWide>
ALWI void moving_init(Operation operation, uint32_t buffer, uint32_t transposition = 0) {
    expect_dest<kWide>();
    unpacker_init(operation, transposition, buffer);
    math_init(operation);
}

ALWI void remap_dest(bool on) { on_math(abi::kRemapDest, on); }

// `a` and `b` are in the order of the call's own arguments.
ALWI void unpack(Operation operation, uint32_t a, uint32_t b, uint32_t tile_a, uint32_t tile_b,
                 uint32_t broadcast_row = 0) {
    on_unpack(abi::kUnpack, operation.word(), a, b, tile_a, tile_b, broadcast_row);
}

// The tile `step` places after number `tile` of a row-major matrix whose rows are `tiles` long.
ALWI void unpack_rows(Operation operation, uint32_t buffer, uint32_t tile, uint32_t tiles,
                      uint32_t step) {
    on_unpack(abi::kUnpackRows, buffer, tile / tiles, tiles, tile % tiles + step, operation.word());
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void operate(Operation operation, uint32_t dest) {
    expect_dest<kWide>();
    on_math(abi::kMath, operation.word(), dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void matrix_op(Operation operation, uint32_t a, uint32_t b, uint32_t tile_a, uint32_t tile_b,
                    uint32_t dest, uint32_t broadcast_row = 0) {
    unpack(operation, a, b, tile_a, tile_b, broadcast_row);
    operate<kWide>(operation, dest);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void unary_op(Operation operation, uint32_t buffer, uint32_t tile, uint32_t dest) {
    matrix_op<kWide>(operation, buffer, abi::kNoBuffer, tile, 0, dest);
}

constexpr Operation matmul_of(abi::Block block) {
    return {MatrixOp::kMatmul, Axis::kNone, abi::Reuse::kNone, static_cast<uint16_t>(block.bits())};
}

template <PoolType kType, ReduceDim kDim>
constexpr Operation reduction() {
    static_assert(kType != PoolType::MIN, "PoolType::MIN is not on the virtual card");
    return {kType == PoolType::MAX ? MatrixOp::kReduceMax : MatrixOp::kReduceSum,
            kDim == ReduceDim::REDUCE_ROW   ? Axis::kRow
            : kDim == ReduceDim::REDUCE_COL ? Axis::kColumn
                                            : Axis::kScalar};
}

// How many tiles a fast tilize or untilize takes in one turn at dest. It never leaves just one.
constexpr uint32_t fast_turn(uint32_t left) { return left > 5 ? 4 : left == 5 ? 2 : left; }

template <ckernel::EltwiseBinaryType kType>
constexpr MatrixOp binary_op() {
    using Type = ckernel::EltwiseBinaryType;
    static_assert(kType == Type::ELWADD || kType == Type::ELWSUB || kType == Type::ELWMUL,
                  "this EltwiseBinaryType is not on the virtual card");
    return kType == Type::ELWADD   ? MatrixOp::kAdd
           : kType == Type::ELWSUB ? MatrixOp::kSub
                                   : MatrixOp::kMul;
}

// One operand is the dest register that takes the result.
template <ckernel::EltwiseBinaryType kType, ckernel::EltwiseBinaryReuseDestType kReuse>
constexpr Operation reusing_dest() {
    static_assert(kReuse != ckernel::EltwiseBinaryReuseDestType::NONE,
                  "reusing dest as neither source is not on the virtual card");
    return {binary_op<kType>(), Axis::kNone, abi::Reuse(kReuse)};
}

}  // namespace km::detail
