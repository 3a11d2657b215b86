// What the host does to an array on its way to the card and back.
#pragma once

#include <cstddef>
#include <cstdint>

namespace km::math {

// A stack of row-major matrices, before padding.
struct Matrices {
    size_t count, rows, columns, value_bytes;

    size_t tile_rows() const { return (rows + 31) / 32; }
    size_t tile_columns() const { return (columns + 31) / 32; }
    size_t tiles() const { return count * tile_rows() * tile_columns(); }
};

// Cuts each matrix into tiles of four faces, padded with zeros. Values are 1, 2 or 4 bytes.
void tilize(const Matrices& shape, const uint8_t* values, uint8_t* tiles);
// The inverse. Rows and columns are multiples of 32.
void untilize(const Matrices& shape, const uint8_t* tiles, uint8_t* values);

// To nearest, ties to even. A NaN stays one.
void round_to_bfloat16(const uint32_t* float32, size_t count, uint16_t* bfloat16);
void widen_bfloat16(const uint16_t* bfloat16, size_t count, uint32_t* float32);

// Each 16 values share their largest exponent, and round to nearest even as tt-metal's host does.
// The card's packer rounds differently.
void encode_bfp8(const uint32_t* float32_tiles, size_t tiles, uint8_t* bfp8_tiles);
void decode_bfp8(const uint8_t* bfp8_tiles, size_t tiles, uint32_t* float32_tiles);
void encode_bfp4(const uint32_t* float32_tiles, size_t tiles, uint8_t* bfp4_tiles);
void decode_bfp4(const uint8_t* bfp4_tiles, size_t tiles, uint32_t* float32_tiles);

}  // namespace km::math
