#pragma once
#include <stdint.h>

// a0: the source. a1: the target. a2: how many tiles.
constexpr uint32_t kHandlerCopy = 1;

constexpr uint32_t kRing = 0;
constexpr uint32_t kBlock = 4;  // for exercise 19.2, whose ring has 8 pages
