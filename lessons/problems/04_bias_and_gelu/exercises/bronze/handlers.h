#pragma once
#include <stdint.h>

// a0, a1, a2: the addresses of x, the bias and the result. a3: x's tiles. a4: its width in tiles.
constexpr uint32_t kHandlerActivate = 1;

constexpr uint32_t kIn = 0;
constexpr uint32_t kBias = 1;
constexpr uint32_t kOut = 16;

constexpr uint32_t kBlock = 8;  // it divides every core's share
constexpr uint32_t kTileBytes = 2048;
