#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0;
constexpr uint32_t kGain = 1;
constexpr uint32_t kShift = 2;
constexpr uint32_t kScaler = 3;
constexpr uint32_t kOut = 16;
constexpr uint32_t kMean = 24;  // one tile
constexpr uint32_t kCentred = 25;
constexpr uint32_t kSquares = 26;
constexpr uint32_t kScale = 27;  // one tile: 1 / sqrt(variance + epsilon)
constexpr uint32_t kNormal = 28;
constexpr uint32_t kGained = 29;

constexpr uint32_t kWidth = 32;            // tiles in a strip
constexpr uint32_t kEpsilon = 0x3A83126F;  // the bits of 0.001
