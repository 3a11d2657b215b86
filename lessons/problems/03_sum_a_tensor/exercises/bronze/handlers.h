#pragma once
#include <stdint.h>

// a0, a1, a2: the addresses of the source, the ones and the target. a3: the source's tiles.
constexpr uint32_t kHandlerSum = 1;

constexpr uint32_t kIn = 0;
constexpr uint32_t kOnes = 2;
constexpr uint32_t kOut = 16;

constexpr uint32_t kBlock = 32;  // it divides the number of tiles
constexpr uint32_t kTileBytes = 2048;
