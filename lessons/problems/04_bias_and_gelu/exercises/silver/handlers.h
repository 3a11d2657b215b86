#pragma once
#include <stdint.h>

// Each core takes the column of tiles of its rank.
// a0, a1, a2: the addresses of x, the bias and the result. a3, a4: x's height and width in tiles.
// a5: the bytes in a tile of the result.
constexpr uint32_t kHandlerActivate = 1;

constexpr uint32_t kIn = 0;
constexpr uint32_t kBias = 1;
constexpr uint32_t kOut = 16;

constexpr uint32_t kBlock = 8;  // it divides the height
constexpr uint32_t kTileBytes = 2048;
