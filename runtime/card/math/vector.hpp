// The vector unit: float32 arithmetic on dest registers, without denormals.
#pragma once

#include "card/math/tile.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km::math {

struct VectorWork {
    abi::VectorOp op;
    uint32_t flags;   // abi::VectorFlags
    uint32_t scalar;  // a float32's bits, or an integer
    bool wide_dest;
};

// out = op(a), op(a, scalar) or op(a, b). The three may be the same register.
void apply(const VectorWork& work, const Tile& a, const Tile& b, Tile& out);

}  // namespace km::math
