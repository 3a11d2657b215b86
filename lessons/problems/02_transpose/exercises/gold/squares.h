#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0, kTiles = 1, kOut = 16;

// x is cut into squares of 2 x 2 tiles, so that a piece of a row is 128 bytes long.
// A square moves as two strips, each of 32 rows and two pages.
constexpr uint32_t kStrips = 2, kStripRows = 32, kStripPages = 2;
constexpr uint32_t kSide = 64, kValueBytes = 2, kPieceBytes = kSide * kValueBytes;
constexpr uint32_t kDown = 960 / kSide, kAcross = 1536 / kSide;
constexpr uint32_t kSquaresEach = kDown * kAcross / 120;
