#pragma once
#include <stdint.h>

// a0, a1, a2: the addresses of A, B and C. a3, a4, a5: rows, inner and columns, in tiles.
constexpr uint32_t kHandlerMultiply = 1;

constexpr uint32_t kLeft = 0;
constexpr uint32_t kRight = 1;
constexpr uint32_t kOut = 16;
