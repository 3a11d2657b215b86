// What the SFPI headers tell the virtual card. Both sides include this file.
//
// A vector's lanes stay on the card. A kernel has only a *handle* of them, which the instruction
// that made them returned. Handle 0 is a vector that has no value.
#pragma once

#include "../compute_abi.h"

namespace km::abi {

enum class Sfpi : uint8_t {
#define KM_SFPI_WORKS(name, ...) name,
#define KM_SFPI_PICKS(name, ...) name,
#include "instructions.h"
    kLoad,  // the index of dst_reg is given
    kStore,
    // The rest make no vector.
    kGetConstant,  // which one
    kAdvance,      // by so many vectors
    kNextFace,
    kBeginBlock,
    kNarrowBlock,  // to the lanes of a condition
    kInvertBlock,
    kEndBlocks,  // so many
    kCount,
};

// How a load or a store takes dest's bits. The first suits either width of dest.
enum class Layout : uint8_t { kFloat, kFloat32, kBfloat16, kInt32, kUint32, kUint16 };
enum Signs : uint32_t { kNegatedProduct = 1, kNegatedAddend = 2 };
enum Rounding : uint32_t { kToNearest, kAtRandom, kToZero };

constexpr uint32_t kSfpiConstants = 3;
// The first of them again, when it is tt-metal's own code that sets it.
constexpr uint32_t kTwoOfReciprocal = kSfpiConstants;
constexpr uint32_t kNoRegister = 1u << 31;

}  // namespace km::abi
