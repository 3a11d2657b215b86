// A tile as the compute units hold it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "card/format.hpp"

namespace km::math {

constexpr size_t kFaceSide = 16;
constexpr size_t kFaceValues = 256;
constexpr size_t kTileValues = 1024;

// One word per value, face by face. A float of any format is laid out as a float32.
struct alignas(32) Tile : std::array<uint32_t, kTileValues> {
    uint32_t* face(size_t index) { return data() + index * kFaceValues; }
    const uint32_t* face(size_t index) const { return data() + index * kFaceValues; }
};

constexpr size_t position_of(size_t row, size_t column) {
    return (row / 16 * 2 + column / 16) * kFaceValues + row % 16 * kFaceSide + column % 16;
}

constexpr size_t row_of(size_t position) {
    return position / (2 * kFaceValues) * kFaceSide + position % kFaceValues / kFaceSide;
}

// Where the vector unit loads a lane from. Its addresses count rows of faces: one load takes four
// rows, and of those the even columns or, if the address has bit 1, the odd ones.
constexpr size_t position_of_lane(uint32_t address, size_t lane) {
    return ((address & 0x3fc) + lane / 8) * kFaceSide + lane % 8 * 2 + (address >> 1 & 1);
}

// How a program has set up the matrix unit.
struct Precision {
    uint32_t phases = 4;     // of the multiplier: 1 (LoFi) to 4 (HiFi4)
    bool wide_dest = false;  // dest holds float32, not bfloat16
};

constexpr uint32_t kSignBit = 0x80000000;
constexpr uint32_t kInfinity = 0x7f800000;
constexpr uint32_t kBfloat16Bits = 0xffff0000;
constexpr uint32_t kTf32Bits = 0xffffe000;  // all that a source register keeps of a float32

constexpr int32_t exponent_of(uint32_t word) { return word >> 23 & 0xff; }
constexpr bool is_nan(uint32_t word) { return (word & ~kSignBit) > kInfinity; }
constexpr float as_float(uint32_t word) { return std::bit_cast<float>(word); }
constexpr uint32_t as_word(float value) { return std::bit_cast<uint32_t>(value); }

// Denormals become a zero of the same sign.
constexpr uint32_t flushed(uint32_t word) { return exponent_of(word) ? word : word & kSignBit; }

// Keeps `kept` bits of the fraction, with ties away from zero. The result is never a NaN, a
// denormal or -0.
constexpr uint32_t rounded_away(uint32_t word, uint32_t kept) {
    const uint32_t step = 1u << (23 - kept);
    const uint32_t number = is_nan(word) ? word & (kSignBit | kInfinity) : word;
    const uint32_t rounded = (number + step / 2) & -step;
    return exponent_of(rounded) ? rounded : 0;
}

// To a bfloat16, with ties to even.
constexpr uint32_t rounded_to_even(uint32_t word) {
    return (word + 0x7fff + (word >> 16 & 1)) & kBfloat16Bits;
}

// Floats in the order of their values; -0 is below +0 and a NaN lies beyond its infinity.
constexpr int32_t rank_of(uint32_t word) { return word & kSignBit ? word ^ ~kSignBit : word; }

// A 16-bit dest keeps a float's fraction above its exponent, but an integer's bits as they come.
// These give the float that shares a cell's bits with a uint16, and the way back.
constexpr uint32_t word_of_uint16(uint32_t value) {
    return ((value & 0x8000) | (value & 0xff) << 7 | (value >> 8 & 0x7f)) << 16;
}
constexpr uint32_t uint16_of_word(uint32_t word) {
    return (word >> 16 & 0x8000) | (word >> 8 & 0x7f00) | (word >> 23 & 0xff);
}

// A register's words, with integers as the host has them. `wide` is for a 32-bit dest.
inline Tile as_on_host(const Tile& held, Format format, bool wide) {
    Tile tile = held;
    for (uint32_t& word : tile) {
        const bool is_in_upper_half = !wide || word > 0xffff;
        if (format == Format::kUint16 && is_in_upper_half) word = uint16_of_word(word);
        if (format == Format::kUint8 && word & kSignBit) word = kSignBit - word;
    }
    return tile;
}

}  // namespace km::math
