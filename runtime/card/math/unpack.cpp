#include "card/math/unpack.hpp"

#include <algorithm>
#include <cstring>

#include "card/math/shared_exponents.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

template <class Stored, class Convert>
void convert_values(const uint8_t* __restrict page, uint32_t* __restrict words, Convert convert) {
    for (size_t i = 0; i < kTileValues; ++i) {
        Stored value;
        std::memcpy(&value, page + i * sizeof value, sizeof value);
        words[i] = convert(value);
    }
}

// Unlike on the host, an exponent that runs out wraps around, and -0 stands for -infinity.
constexpr uint32_t from_bfp8(uint32_t value, uint32_t shared_exponent) {
    const int32_t magnitude = value & 0x7f;
    const uint32_t normal = as_word(static_cast<float>(magnitude));
    const uint32_t scaled = (normal + ((shared_exponent - 133) << 23)) & ~kSignBit;
    const uint32_t sign = (value & 0x80) << 24;
    return sign | (magnitude ? scaled : sign ? kInfinity : 0);
}

void unpack_bfp8(const uint8_t* __restrict page, uint32_t* __restrict words) {
    for (size_t row = 0; row < kSharedExponents; ++row) {
        for (size_t i = row * kFaceSide; i < (row + 1) * kFaceSide; ++i) {
            words[i] = from_bfp8(page[kSharedExponents + i], page[row]);
        }
    }
}

}  // namespace

void unpack(Format format, const uint8_t* page, bool wide_dest, Tile& source) {
    uint32_t* words = source.data();
    vectorised([=] {
        switch (format) {
            case Format::kFloat32:
                return convert_values<uint32_t>(page, words, [=](uint32_t value) {
                    return wide_dest ? value & kTf32Bits : flushed(value) & kBfloat16Bits;
                });
            case Format::kFloat16:
            case Format::kBfloat16:
                return convert_values<uint16_t>(page, words, [](uint32_t v) { return v << 16; });
            case Format::kBfp8B: return unpack_bfp8(page, words);
            case Format::kBfp4B: return unpack_bfp8(widened(page).data(), words);
            case Format::kUint16:
                return convert_values<uint16_t>(page, words, [=](uint32_t value) {
                    return wide_dest ? value : word_of_uint16(value);
                });
            case Format::kUint8:
                return convert_values<uint8_t>(page, words, [](uint32_t v) { return v; });
            case Format::kInt32:
            case Format::kUint32:
                return convert_values<uint32_t>(page, words, [](uint32_t v) { return v; });
        }
    });
}

void unpack_whole(const uint8_t* page, Tile& dest) { std::memcpy(dest.data(), page, sizeof dest); }

void gather_rows(const uint8_t* rows, size_t stride, size_t value_bytes, uint8_t* page) {
    for (size_t row = 0; row < 32; ++row) {
        for (const size_t column : {0, 16}) {
            std::memcpy(page + position_of(row, column) * value_bytes,
                        rows + row * stride + column * value_bytes, kFaceSide * value_bytes);
        }
    }
}

void transpose(uint32_t how, Tile& tile) {
    if (how & abi::kSwapFaces) std::swap_ranges(tile.face(1), tile.face(2), tile.face(2));
    if (!(how & abi::kWithinFaces)) return;
    for (size_t face = 0; face < 4; ++face) {
        uint32_t* words = tile.face(face);
        for (size_t row = 1; row < kFaceSide; ++row) {
            for (size_t column = 0; column < row; ++column) {
                std::swap(words[row * kFaceSide + column], words[column * kFaceSide + row]);
            }
        }
    }
}

void broadcast(abi::Axis axis, size_t line, Tile& tile) {
    if (axis == abi::Axis::kNone) return;
    for (size_t to = 0; to < 32; ++to) {
        for (const size_t column : {0, 16}) {
            uint32_t* words = &tile[position_of(to, column)];
            if (axis == abi::Axis::kRow) {
                std::memmove(words, &tile[position_of(line, column)], kFaceSide * sizeof *words);
            } else {
                const uint32_t value = tile[position_of(axis == abi::Axis::kColumn ? to : 0, line)];
                std::fill_n(words, kFaceSide, value);
            }
        }
    }
}

}  // namespace km::math
