#include "card/math/integers.hpp"

#include <algorithm>

namespace km::math {
namespace {

// Saturates.
uint32_t plus(uint32_t dest, int64_t addend) {
    const int64_t held = dest & ~kSignBit;
    const int64_t sum = (dest & kSignBit ? -held : held) + addend;
    return (sum < 0 ? kSignBit : 0) | std::min<int64_t>(std::max(sum, -sum), ~kSignBit);
}

// As with floats, the high slices come first: 3 bits of source A and 4 of source B.
uint32_t product(uint32_t a, uint32_t b, uint32_t phases) {
    uint32_t sum = 0;
    for (uint32_t phase = 0; phase < phases; ++phase) {
        sum += (a & (phase & 1 ? 0x1f : 0xe0)) * (b & (phase & 2 ? 0x0f : 0xf0));
    }
    return sum;
}

}  // namespace

void add_integers(const Tile& a, const Tile& b, bool subtract, bool accumulate, Tile& dest) {
    for (size_t i = 0; i < kTileValues; ++i) {
        const int64_t second = b[i];
        dest[i] = plus(accumulate ? dest[i] : 0, a[i] + (subtract ? -second : second));
    }
}

void multiply_integers(const Tile& a, const Tile& b, uint32_t phases, Tile& dest) {
    for (size_t i = 0; i < kTileValues; ++i) dest[i] = plus(dest[i], product(a[i], b[i], phases));
}

void multiply_integer_tiles(const Tile& left, const Tile& right, uint32_t phases, Tile& dest) {
    for (size_t row = 0; row < 32; ++row) {
        for (size_t column = 0; column < 32; ++column) {
            uint32_t sum = 0;
            for (size_t k = 0; k < 32; ++k) {
                sum += product(right[position_of(k, column)], left[position_of(row, k)], phases);
            }
            uint32_t& word = dest[position_of(row, column)];
            word = plus(word, sum);
        }
    }
}

}  // namespace km::math
