// Tiles in which each 16 values share an exponent. A bfp4_b value is the upper half of a bfp8_b
// one.
#pragma once

#include <algorithm>

#include "card/format.hpp"
#include "card/math/tile.hpp"

namespace km::math {

constexpr size_t kSharedExponents = kTileValues / kFaceSide;  // they come first

using Bfp8Tile = std::array<uint8_t, tile_bytes(Format::kBfp8B)>;

// Of two values in a byte, the first is in the lower half.
inline Bfp8Tile widened(const uint8_t* bfp4) {
    Bfp8Tile bfp8;
    std::copy_n(bfp4, kSharedExponents, bfp8.begin());
    for (size_t pair = 0; pair < kTileValues / 2; ++pair) {
        bfp8[kSharedExponents + 2 * pair] = bfp4[kSharedExponents + pair] << 4;
        bfp8[kSharedExponents + 2 * pair + 1] = bfp4[kSharedExponents + pair] & 0xf0;
    }
    return bfp8;
}

// It cuts. A zero loses its sign, since to the unpacker -0 is -infinity.
inline void narrow(const Bfp8Tile& bfp8, uint8_t* bfp4) {
    const auto half = [&](size_t i) {
        const uint8_t value = bfp8[kSharedExponents + i];
        return value & 0x70 ? value >> 4 : 0;
    };
    std::copy_n(bfp8.begin(), kSharedExponents, bfp4);
    for (size_t pair = 0; pair < kTileValues / 2; ++pair) {
        bfp4[kSharedExponents + pair] = half(2 * pair) | half(2 * pair + 1) << 4;
    }
}

}  // namespace km::math
