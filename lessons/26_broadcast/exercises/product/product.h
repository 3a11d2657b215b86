#pragma once
#include "komorebi/device/km_broadcast.hpp"

constexpr uint32_t kA = 0, kB = 1, kC = 16;  // buffers
constexpr uint32_t kCoresInARow = 12;
