#pragma once
#include <stdint.h>

// a0: the picture's address. a1: the target's. The rest are in tiles.
// a2: the picture's width. a3, a4: the rectangle's top and left. a5, a6: its rows and columns.
constexpr uint32_t kHandlerCrop = 1;

constexpr uint32_t kRing = 0;
