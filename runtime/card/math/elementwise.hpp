// The matrix unit's element-wise operations.
#pragma once

#include "card/math/tile.hpp"

namespace km::math {

// dest = a + b or a - b, plus dest if `accumulate`. The sum has 11 significant bits at best.
void add(const Tile& a, const Tile& b, bool subtract, bool accumulate, Precision, Tile& dest);

// dest += a * b. The multiplier always accumulates.
void multiply(const Tile& a, const Tile& b, Precision, Tile& dest);

// dest = source + 0, which is how most tiles reach a 32-bit dest: it changes denormals and NaNs.
void add_zero(const Tile& source, Tile& dest);

}  // namespace km::math
