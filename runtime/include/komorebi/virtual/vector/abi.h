// What the headers of vector operations tell the virtual card. Both sides include this file.
#pragma once

#include "../compute_abi.h"

namespace km::abi {

enum class VectorOp : uint32_t {
#define KM_VECTOR_OPERATION(name, ...) name,
#include "operations.h"
#define KM_VECTOR_ROUTINE(name, ...) name,
#include "routines.h"
    kCount,
};

enum VectorFlags : uint32_t {
    kFaces = 0xf,  // a bit for each face to work on
    kApproximate = 0x10,
    kNearestEven = 0x20,  // when the result goes to a 16-bit dest
    kUint16 = 0x40,
    kUint32 = 0x80,
    kInt32 = 0x100,    // only an operation that takes floats too needs this
    kVariant = 0x200,  // each operation says what this and the next mean to it
    kSecondVariant = 0x400,
    kMisplaced = 0x800,  // the call named other registers than those that tt-metal uses
};

// For the routines that can do several things with two values.
enum class Combination : uint32_t { kAdd, kSub, kMul, kAverage, kMax, kMin };
enum class Quantised : uint32_t { kSigned, kUint8, kInt8 };

// How a sort orders values that are equal. The last means that the values carry their ranks.
enum class Ties : uint32_t { kAnyhow, kByRisingIndex, kByFallingIndex, kNoIndices, kByRank };

}  // namespace km::abi
