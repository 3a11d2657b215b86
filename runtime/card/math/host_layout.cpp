#include "card/math/host_layout.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "card/math/shared_exponents.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

// Calls visit(offset in the tiles, offset in the matrices, values that exist) per face row.
template <class Visit>
void for_each_face_row(const Matrices shape, const Visit& visit) {
    size_t in_tiles = 0;
    for (size_t matrix = 0; matrix < shape.count; ++matrix) {
        for (size_t top = 0; top < shape.rows; top += 32) {
            for (size_t left = 0; left < shape.columns; left += 32) {
                for (size_t face = 0; face < 4; ++face) {
                    const size_t column = left + face % 2 * 16;
                    const size_t width =
                        column < shape.columns ? std::min<size_t>(16, shape.columns - column) : 0;
                    const size_t first = top + face / 2 * 16;
                    for (size_t row = first; row < first + 16; ++row, in_tiles += 16) {
                        visit(in_tiles, (matrix * shape.rows + row) * shape.columns + column,
                              row < shape.rows ? width : 0);
                    }
                }
            }
        }
    }
}

// The size is a template argument so that a face row is one or two vector moves.
template <size_t kBytes>
void tilize_values(const Matrices& shape, const uint8_t* values, uint8_t* tiles) {
    vectorised([=] {
        for_each_face_row(shape, [=](size_t to, size_t from, size_t width) {
            if (width == 16) {
                std::memcpy(tiles + to * kBytes, values + from * kBytes, 16 * kBytes);
                return;
            }
            std::memset(tiles + to * kBytes, 0, 16 * kBytes);
            if (width) std::memcpy(tiles + to * kBytes, values + from * kBytes, width * kBytes);
        });
    });
}

template <size_t kBytes>
void untilize_values(const Matrices& shape, const uint8_t* tiles, uint8_t* values) {
    vectorised([=] {
        for_each_face_row(shape, [=](size_t from, size_t to, size_t) {
            std::memcpy(values + to * kBytes, tiles + from * kBytes, 16 * kBytes);
        });
    });
}

// As bfp8_b, but rounded to so many bits of the seven.
template <uint32_t kBits>
void encode_block(const uint32_t* __restrict values, uint8_t& exponent, uint8_t* __restrict out) {
    constexpr uint32_t kCut = 24 - kBits;
    uint32_t shared = 0;
    for (size_t i = 0; i < 16; ++i) shared = std::max(shared, values[i] >> 23 & 0xff);
    exponent = shared;
    for (size_t i = 0; i < 16; ++i) {
        const uint32_t own = values[i] >> 23 & 0xff;
        const uint32_t significand = own ? (values[i] & 0x7fffff) | 0x800000 : 0;
        const uint32_t aligned = significand >> std::min(shared - own, 31u);
        const uint32_t rounded = (aligned + (1 << (kCut - 1)) - 1 + (aligned >> kCut & 1)) >> kCut;
        const uint32_t magnitude = std::min(rounded, (1u << kBits) - 1) << (7 - kBits);
        out[i] = magnitude ? (values[i] >> 24 & 0x80) | magnitude : 0;
    }
}

void decode_block(uint32_t exponent, const uint8_t* __restrict in, uint32_t* __restrict values) {
    for (size_t i = 0; i < 16; ++i) {
        const int32_t magnitude = in[i] & 0x7f;
        // Converting to float normalises the magnitude, whose top bit is worth 2^0.
        const int32_t bits = std::bit_cast<int32_t>(static_cast<float>(magnitude)) - (133 << 23) +
                             static_cast<int32_t>(exponent << 23);
        values[i] = magnitude && bits >= (1 << 23) ? (in[i] & 0x80u) << 24 | bits : 0;
    }
}

template <uint32_t kBits>
void encode_tile(const uint32_t* values, uint8_t* bfp8) {
    for (size_t block = 0; block < kSharedExponents; ++block) {
        encode_block<kBits>(values + block * 16, bfp8[block], bfp8 + kSharedExponents + block * 16);
    }
}

void decode_tile(const uint8_t* bfp8, uint32_t* values) {
    for (size_t block = 0; block < kSharedExponents; ++block) {
        decode_block(bfp8[block], bfp8 + kSharedExponents + block * 16, values + block * 16);
    }
}

}  // namespace

void tilize(const Matrices& shape, const uint8_t* values, uint8_t* tiles) {
    if (shape.value_bytes == 1) return tilize_values<1>(shape, values, tiles);
    if (shape.value_bytes == 2) return tilize_values<2>(shape, values, tiles);
    tilize_values<4>(shape, values, tiles);
}

void untilize(const Matrices& shape, const uint8_t* tiles, uint8_t* values) {
    if (shape.value_bytes == 1) return untilize_values<1>(shape, tiles, values);
    if (shape.value_bytes == 2) return untilize_values<2>(shape, tiles, values);
    untilize_values<4>(shape, tiles, values);
}

void round_to_bfloat16(const uint32_t* float32, size_t count, uint16_t* bfloat16) {
    vectorised([=] {
        for (size_t i = 0; i < count; ++i) {
            const uint32_t bits = float32[i];
            const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
            // To the matrix unit a NaN is a number, so its payload is kept where it can be.
            const uint32_t nan = bits & 0x7f0000 ? bits : bits | 0x400000;
            bfloat16[i] = (is_nan ? nan : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        }
    });
}

void widen_bfloat16(const uint16_t* bfloat16, size_t count, uint32_t* float32) {
    vectorised([=] {
        for (size_t i = 0; i < count; ++i) float32[i] = uint32_t{bfloat16[i]} << 16;
    });
}

void encode_bfp8(const uint32_t* float32_tiles, size_t tiles, uint8_t* bfp8_tiles) {
    vectorised([=] {
        for (size_t tile = 0; tile < tiles; ++tile) {
            encode_tile<7>(float32_tiles + tile * kTileValues,
                           bfp8_tiles + tile * sizeof(Bfp8Tile));
        }
    });
}

void decode_bfp8(const uint8_t* bfp8_tiles, size_t tiles, uint32_t* float32_tiles) {
    vectorised([=] {
        for (size_t tile = 0; tile < tiles; ++tile) {
            decode_tile(bfp8_tiles + tile * sizeof(Bfp8Tile), float32_tiles + tile * kTileValues);
        }
    });
}

void encode_bfp4(const uint32_t* float32_tiles, size_t tiles, uint8_t* bfp4_tiles) {
    vectorised([=] {
        for (size_t tile = 0; tile < tiles; ++tile) {
            Bfp8Tile bfp8;
            encode_tile<3>(float32_tiles + tile * kTileValues, bfp8.data());
            narrow(bfp8, bfp4_tiles + tile * tile_bytes(Format::kBfp4B));
        }
    });
}

void decode_bfp4(const uint8_t* bfp4_tiles, size_t tiles, uint32_t* float32_tiles) {
    for (size_t tile = 0; tile < tiles; ++tile) {
        const Bfp8Tile bfp8 = widened(bfp4_tiles + tile * tile_bytes(Format::kBfp4B));
        decode_bfp8(bfp8.data(), 1, float32_tiles + tile * kTileValues);
    }
}

}  // namespace km::math
