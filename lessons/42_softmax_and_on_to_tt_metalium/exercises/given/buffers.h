#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0;    // a strip of scores
constexpr uint32_t kOnes = 1;  // the scaler
constexpr uint32_t kOut = 16;
constexpr uint32_t kMax = 24;    // one tile: each row's maximum
constexpr uint32_t kExp = 25;    // a strip of exponentials
constexpr uint32_t kScale = 26;  // one tile: 1 / each row's sum

constexpr uint32_t kTileBytes = 2048;
