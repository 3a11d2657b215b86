#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerMotion = 1;  // a0: now, a1: before, a2: their difference, a3: tiles

constexpr uint32_t kNow = 0;
constexpr uint32_t kBefore = 1;
constexpr uint32_t kOut = 16;
