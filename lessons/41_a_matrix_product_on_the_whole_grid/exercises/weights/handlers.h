#pragma once
#include "komorebi/device/km_worker.hpp"

// a0, a1, a2: the addresses of A, B and C. a3, a4: A's rows and the inner size, in tiles.
constexpr uint32_t kHandlerMultiply = 1;

constexpr uint32_t kA = 0;
constexpr uint32_t kB = 1;
constexpr uint32_t kC = 16;
constexpr uint32_t kColumns = 4;  // of B and C, in tiles
constexpr uint32_t kTileBytes = 2048;
