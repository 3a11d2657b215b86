// What the compute headers tell the virtual card. Both sides include this file.
#pragma once

#include <stdint.h>

namespace km::abi {

// Call numbers, with their arguments and the CPUs that make them.
enum ComputeCall : uint32_t {
    kStartup = 64,  // all: source A's buffer, source B's, the packer's, Startup
    kReconfigure,   // unpack, pack: Port, the old buffer or kNoBuffer, the new buffer
    kInit,          // math: an Operation, a MathSetting
    kUnpackerMode,  // unpack: the two words of an UnpackerSetting
    kPackerMode,    // pack: PackerMode, the tiles of a row or of each pack, and of a block
    kPackerMask,    // pack: Axis
    kPackerAdds,    // pack: whether it adds to what the page holds
    kPackerRelu,    // pack: ReluMode, the threshold as a bfloat16
    kAcquire,       // math
    kCommit,        // math
    kWaitForMath,   // pack
    kRelease,       // pack: kKeepValues, or 0 to clear them
    kUnpack,      // unpack: an Operation, two buffers, a tile of each, the row or column to repeat
    kUnpackRows,  // unpack: buffer, row of tiles, tiles per row, column of tiles, an Operation
    kMath,        // math: an Operation, the dest register
    kVectorInit,  // math or pack: VectorOp, whether it is the approximate form
    kVectorGive,  // math or pack: VectorOp, two arguments of its init
    kVector,      // math or pack: VectorOp, VectorFlags, two inputs, the output, two scalars
    kPack,        // pack: PackerMode, the dest register, buffer, page or kNextPage
    kPackRows,    // pack: PackerMode, the dest register, a place as kUnpackRows has it, a block's
                  // tiles
    kClearDest,   // math
    kRemapDest,   // math: whether its rows are in the order that untilizing needs
    kAwaitUnits,  // any of the three: p_stall's bits
    kTensixSemaphore,  // any of the three: SemaphoreStep, which one, its first value, its most
    kMailboxWrite,     // these or the reader: the other end's ThreadId, the word
    kMailboxRead,      // likewise: the other end
    kMailboxHasWord,
    kSfpi,      // math or pack: an Sfpi with a Layout from bit 8, its number, its operands
    kSfpiSeek,  // math or pack: the dest register at which dst_reg starts, or kNoRegister
    kRefuse,    // any: a string that says what the virtual card lacks
};

// Some of p_stall's bits.
enum Units : uint32_t { kUnpackers = 6, kMatrixUnit = 0x10, kVectorUnit = 0x800 };
enum SemaphoreStep : uint32_t { kPostOne, kGetOne, kStartAt, kAwaitSome, kAwaitRoom };

constexpr uint32_t kNoBuffer = ~0u;
constexpr uint32_t kKeepValues = 1;
constexpr uint32_t kNextPage = ~0u;

enum Startup : uint32_t {
    kReversed = 1,  // SrcOrder::Reverse
    kMayRepeat = 2  // part of an older all-in-one init, which kernels call as often as they like
};

enum class Port : uint32_t { kSourceA, kSourceB, kPacker };
enum class UnpackerMode : uint32_t { kTiles, kTilize, kUntilize, kKeep, kFastTilize };
enum class PackerMode : uint32_t { kTiles, kTilize, kUntilize, kFastTilize, kFastUntilize };
enum class ReluMode : uint32_t { kOff, kZero, kMinThreshold, kMaxThreshold };
enum Transposition : uint32_t { kSwapFaces = 1, kWithinFaces = 2 };

// For a broadcast, the part of the tile that is repeated. For a reduction, what becomes one value.
enum class Axis : uint8_t { kNone, kColumn, kRow, kScalar };
enum class Reuse : uint8_t { kNone, kDestAsA, kDestAsB };

enum class MatrixOp : uint8_t {
    kNone,
    kAdd,
    kSub,
    kMul,
    kMatmul,
    kCopy,
    kTranspose,
    kTilize,
    kUntilize,
    kReduceSum,
    kReduceMax,
    kTransposeDest,
    kTransposeDestFaces,  // each in its own place
};

// The tiles of one matmul_block, or of its init.
struct Block {
    uint32_t columns = 1, rows = 1, inner = 1;

    // The unpackers then hold in1's tile and step through in0's, by the init's `inner`.
    constexpr bool is_tall() const { return rows > columns; }
    // Fourteen bits, which are 0 for one tile.
    constexpr uint32_t bits() const {
        return ((columns - 1) & 15) | ((rows - 1) & 15) << 4 |
               (is_tall() ? (inner - 1) & 63 : 0) << 8;
    }
    static constexpr Block of(uint32_t bits) {
        return {(bits & 15) + 1, (bits >> 4 & 15) + 1, (bits >> 8) + 1};
    }
};

// An operation of the matrix unit. It needs an init of the same kind.
struct Operation {
    MatrixOp op = MatrixOp::kNone;
    Axis axis = Axis::kNone;
    Reuse reuse = Reuse::kNone;
    uint16_t block = 0;    // Block::bits
    bool variant = false;  // tt-metal's second routine for it, which has an init of its own

    constexpr uint32_t kind() const {
        return uint32_t(op) | uint32_t(variant) << 7 | uint32_t(axis) << 8 | uint32_t(reuse) << 16;
    }
    constexpr uint32_t word() const { return kind() | uint32_t(block) << 18; }
    static constexpr Operation of(uint32_t word) {
        return {MatrixOp(word & 0x7f), Axis(word >> 8 & 0xff), Reuse(word >> 16 & 3),
                uint16_t(word >> 18), bool(word & 0x80)};
    }

    // Nine bits, which are the same for operations whose tiles are unpacked alike.
    constexpr uint32_t unpacking() const {
        const MatrixOp alike = op == MatrixOp::kSub || op == MatrixOp::kMul ? MatrixOp::kAdd
                               : op == MatrixOp::kTranspose                 ? MatrixOp::kCopy
                                                                            : op;
        return uint32_t(alike) | uint32_t(axis) << 4 | uint32_t(reuse) << 6 |
               uint32_t(variant) << 8;
    }
    constexpr bool transposes_dest() const {
        return op == MatrixOp::kTransposeDest || op == MatrixOp::kTransposeDestFaces;
    }
};

struct MathSetting {
    bool accumulates = false;
    uint32_t phases = 0;  // of the multiplier; 0 for the program's

    constexpr uint32_t word() const { return uint32_t(accumulates) | phases << 1; }
    static constexpr MathSetting of(uint32_t word) { return {bool(word & 1), (word >> 1) % 5}; }
};

struct UnpackerSetting {
    UnpackerMode mode = UnpackerMode::kTiles;
    uint32_t detail = 0;         // to tilize, the tiles of a row; to copy, the buffer plus 1
    uint32_t transposition = 0;  // of source A
    uint32_t unpacking = 0;      // of the Operation that it is for

    constexpr uint32_t first_word() const { return uint32_t(mode) | detail << 3; }
    constexpr uint32_t second_word() const { return transposition | unpacking << 2; }
    static constexpr UnpackerSetting of(uint32_t first, uint32_t second) {
        return {UnpackerMode(first & 7), first >> 3, second & 3, second >> 2};
    }
};

enum class VectorOp : uint32_t;  // in vector/abi.h, which only some kernels need

}  // namespace km::abi
