// What the unpackers do to a tile between L1 and a register.
#pragma once

#include "card/format.hpp"
#include "card/math/tile.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km::math {

// To a source register, where a float32 is cut to 10 bits of fraction, or 7 with a 16-bit dest.
void unpack(Format format, const uint8_t* page, bool wide_dest, Tile& source);

// A 32-bit format straight to dest, with every bit.
void unpack_whole(const uint8_t* page, Tile& dest);

// Collects a tile, as L1 would hold it, from 32 rows that lie `stride` bytes apart.
void gather_rows(const uint8_t* rows, size_t stride, size_t value_bytes, uint8_t* page);

// `how` holds abi::Transposition bits; both make a true transpose.
void transpose(uint32_t how, Tile& tile);

// Repeats the column or the row `line`, or that value of the first row, over the whole tile.
void broadcast(abi::Axis axis, size_t line, Tile& tile);

}  // namespace km::math
