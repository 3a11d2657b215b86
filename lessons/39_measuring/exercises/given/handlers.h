#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerCopy = 1;  // a0: from, a1: to, a2: tiles, a3: tiles in a block

constexpr uint32_t kTiles = 0;
constexpr uint32_t kTileBytes = 2048;
