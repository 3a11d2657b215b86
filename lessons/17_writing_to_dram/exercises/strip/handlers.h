#pragma once
#include <stdint.h>

// a0: the source. a1: a page of it. a2: the target. a3: the page of it that gets the tile.
constexpr uint32_t kHandlerMove = 1;

constexpr uint32_t kTiles = 0;
