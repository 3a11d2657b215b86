// The matrix unit on uint8 tiles. Dest then holds 32-bit integers as a sign and a magnitude.
#pragma once

#include "card/math/tile.hpp"

namespace km::math {

void add_integers(const Tile& a, const Tile& b, bool subtract, bool accumulate, Tile& dest);
void multiply_integers(const Tile& a, const Tile& b, uint32_t phases, Tile& dest);
void multiply_integer_tiles(const Tile& left, const Tile& right, uint32_t phases, Tile& dest);

}  // namespace km::math
