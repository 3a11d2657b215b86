#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0, kOut = 16;

// x is cut into squares of 32 x 32 values, which are numbered along its rows.
constexpr uint32_t kSide = 32, kValueBytes = 2, kPieceBytes = kSide * kValueBytes;
constexpr uint32_t kDown = 960 / kSide, kAcross = 1536 / kSide;
constexpr uint32_t kSquaresEach = kDown * kAcross / 120;
