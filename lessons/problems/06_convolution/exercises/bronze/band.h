#pragma once
#include <stdint.h>

// A band is a core's own rows, with a halo of one row above them and one below.
constexpr uint32_t kCores = 120, kHeight = 240, kWidth = 128;
constexpr uint32_t kOwnRows = kHeight / kCores, kBandRows = kOwnRows + 2;
constexpr uint32_t kBandBytes = kBandRows * kWidth;
