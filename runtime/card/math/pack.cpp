#include "card/math/pack.hpp"

#include <algorithm>
#include <cstring>

#include "card/math/shared_exponents.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

template <class Stored, class Convert>
void store_values(const uint32_t* __restrict words, uint8_t* __restrict page, Convert convert) {
    for (size_t i = 0; i < kTileValues; ++i) {
        const Stored value = convert(words[i]);
        std::memcpy(page + i * sizeof value, &value, sizeof value);
    }
}

// The packer converts twice: first to an intermediate format, which has this many fraction bits.
constexpr uint32_t intermediate_bits(const Packing& packing) {
    if (shares_exponents(packing.format) && !packing.precise) return 6;
    return packing.format == Format::kBfloat16 || !packing.wide_dest ? 7 : 23;
}

void convert_early(const uint32_t* __restrict dest, const Packing& packing,
                   uint32_t* __restrict words) {
    const uint32_t kept = intermediate_bits(packing);
    if (kept == 23) {
        std::copy_n(dest, kTileValues, words);
    } else if (packing.wide_dest) {
        for (size_t i = 0; i < kTileValues; ++i) words[i] = rounded_away(dest[i], kept);
    } else {
        for (size_t i = 0; i < kTileValues; ++i) {
            words[i] = rounded_away(flushed(dest[i] & kBfloat16Bits), kept);
        }
    }
}

void apply_relu(const Packing& packing, Tile& tile) {
    const uint32_t threshold = packing.relu_threshold;
    for (uint32_t& word : tile) {
        if (word & kSignBit) word = 0;
        if (packing.relu == abi::ReluMode::kMinThreshold && word <= threshold) word = 0;
        if (packing.relu == abi::ReluMode::kMaxThreshold && (word & kTf32Bits) > threshold) {
            word = threshold;
        }
    }
}

uint32_t float32_sum(uint32_t held, uint32_t added) {
    const uint32_t sum = as_word(as_float(flushed(held)) + as_float(flushed(added)));
    return is_nan(sum) ? 0x7fc00000 : flushed(sum);
}

// To nearest even. A NaN in the page counts as a number beyond all finite ones.
uint32_t bfloat16_sum(uint32_t held, uint32_t added) {
    if (is_nan(held)) return (exponent_of(added) == 255 ? added : held) & (kSignBit | kInfinity);
    return rounded_to_even(float32_sum(held, added));
}

void add_page(Format format, const uint8_t* page, Tile& tile) {
    for (size_t i = 0; i < kTileValues; ++i) {
        if (format == Format::kFloat32) {
            uint32_t held;
            std::memcpy(&held, page + i * sizeof held, sizeof held);
            tile[i] = float32_sum(held, tile[i]);
        } else {
            uint16_t held;
            std::memcpy(&held, page + i * sizeof held, sizeof held);
            tile[i] = bfloat16_sum(uint32_t{held} << 16, tile[i]);
        }
    }
}

// Each face row shares its largest exponent. Only 7 bits of a fraction get this far.
void store_bfp8(const uint32_t* __restrict words, uint8_t* __restrict page) {
    for (size_t row = 0; row < kSharedExponents; ++row) {
        const uint32_t* values = words + row * kFaceSide;
        int32_t shared = 0;
        for (size_t i = 0; i < kFaceSide; ++i) shared = std::max(shared, exponent_of(values[i]));
        page[row] = shared;
        for (size_t i = 0; i < kFaceSide; ++i) {
            const int32_t own = exponent_of(values[i]);
            const uint32_t significand = own ? (values[i] >> 16 & 0x7f) | 0x80 : 0;
            const uint32_t halves = significand >> std::min(shared - own, 8);
            const uint32_t magnitude = std::min((halves + 1) >> 1, 127u);
            page[kSharedExponents + row * kFaceSide + i] =
                magnitude ? (values[i] >> 24 & 0x80) | magnitude : 0;
        }
    }
}

void store(const uint32_t* words, Format format, uint8_t* page) {
    switch (format) {
        case Format::kFloat32:
        case Format::kInt32:
        case Format::kUint32:
            return store_values<uint32_t>(words, page, [](uint32_t word) { return word; });
        case Format::kFloat16:
        case Format::kBfloat16:
            return store_values<uint16_t>(words, page, [](uint32_t word) { return word >> 16; });
        case Format::kBfp8B: return store_bfp8(words, page);
        case Format::kBfp4B: {
            Bfp8Tile bfp8;
            store_bfp8(words, bfp8.data());
            return narrow(bfp8, page);
        }
        case Format::kUint16: return store_values<uint16_t>(words, page, uint16_of_word);
        case Format::kUint8:
            return store_values<uint8_t>(words, page,
                                         [](int32_t value) { return std::clamp(value, 0, 255); });
    }
}

}  // namespace

void pack(const Tile& dest, const Packing& packing, uint8_t* page) {
    const Format format = packing.format;
    const bool is_float = exponent_bits(format) == 8 || shares_exponents(format);
    Tile tile;
    vectorised([&] {
        if (is_float) {
            convert_early(dest.data(), packing, tile.data());
        } else {
            tile = dest;
        }
    });
    if (packing.relu != abi::ReluMode::kOff) apply_relu(packing, tile);
    if (packing.adds) add_page(format, page, tile);
    vectorised([&] { store(tile.data(), format, page); });
}

bool mask_edges(abi::Axis axis, Tile& tile) {
    uint32_t erased = 0;
    for (size_t i = 0; i < kTileValues; ++i) {
        const bool other_row = i % kFaceValues >= kFaceSide, other_column = i % kFaceSide;
        if ((axis != abi::Axis::kRow && other_row) ||
            (axis != abi::Axis::kColumn && other_column)) {
            erased |= tile[i];
            tile[i] = 0;
        }
    }
    return erased & ~kSignBit;
}

void scatter_rows(const uint8_t* page, size_t stride, size_t value_bytes, uint8_t* rows) {
    for (size_t row = 0; row < 32; ++row) {
        for (const size_t column : {0, 16}) {
            std::memcpy(rows + row * stride + column * value_bytes,
                        page + position_of(row, column) * value_bytes, kFaceSide * value_bytes);
        }
    }
}

}  // namespace km::math
