// The matrix unit's products. Source B is the left operand and source A the right one.
#pragma once

#include <initializer_list>

#include "card/math/tile.hpp"

namespace km::math {

// dest += left x right.
void multiply_tiles(const Tile& left, const Tile& right, Precision, Tile& dest);

struct FacePair {
    const uint32_t* left;
    const uint32_t* right;
};

// The first `rows` rows of the face `dest` += left x right, for one or two pairs of faces. Each
// phase goes through all the pairs before the next phase starts.
void multiply_faces(std::initializer_list<FacePair> pairs, size_t rows, Precision, uint32_t* dest);

}  // namespace km::math
