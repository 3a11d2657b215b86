// What the packer does to a tile between dest and L1.
#pragma once

#include "card/format.hpp"
#include "card/math/tile.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km::math {

struct Packing {
    Format format = Format::kBfloat16;
    bool wide_dest = false;
    bool precise = false;  // bfp8_pack_precise: round once, not twice
    bool adds = false;     // to what the page holds; bfloat16 and float32 only
    abi::ReluMode relu = abi::ReluMode::kOff;
    uint32_t relu_threshold = 0;  // a float32's bits
};

void pack(const Tile& dest, const Packing& packing, uint8_t* page);

// Zeroes all but the places, in each face, where a reduction along `axis` leaves its results.
// Returns whether that erased anything.
bool mask_edges(abi::Axis axis, Tile& tile);

// The inverse of gather_rows.
void scatter_rows(const uint8_t* page, size_t stride, size_t value_bytes, uint8_t* rows);

}  // namespace km::math
