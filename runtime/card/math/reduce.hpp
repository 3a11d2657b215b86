// Reductions on the matrix unit. Results fold into what dest already holds. They land in column 0
// (Axis::kRow), row 0 (kColumn) or the first value (kScalar); the packer masks the rest.
#pragma once

#include "card/math/tile.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km::math {

struct Reduction {
    abi::Axis axis;
    Precision precision;
    // The bits that survive when a partial result goes from dest back to a source register.
    uint32_t source_bits;
};

// A product with the first row of the scaler's faces. A scalar sum takes two, so it scales twice.
void reduce_sum(const Tile& data, const Tile& scaler, const Reduction&, Tile& dest);

// Which rows of a dest register are cleared. They read as zeros, but take no part in a maximum.
enum class Cleared { kAll, kScratchRow, kNone };

// Only the scaler's exponents count.
void reduce_max(const Tile& data, const Tile& scaler, const Reduction&, Cleared, Tile& dest);

}  // namespace km::math
