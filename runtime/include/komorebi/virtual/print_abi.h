// What the headers that print tiles and the virtual card agree on. Private.
#pragma once

#include <stdint.h>

namespace km::abi {

constexpr uint32_t kPrintDest = 208;  // a call of math's: the register, whether faces stand apart

// A PrintKind. Its low word is the address of some 32-bit values, and its high word is this.
constexpr uint32_t kSlice = 8;
struct SliceShape {
    enum End : uint8_t { kWhole, kCutShort, kOnMath, kNoSuchFormat };

    uint8_t count;
    uint8_t per_line;  // 0 for one line that is not ended
    uint8_t kind;      // the values' PrintKind
    End end;
};

}  // namespace km::abi
