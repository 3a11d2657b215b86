#pragma once
#include <stdint.h>

// a0: the source's address. a1: the target's. a2: tiles, a multiple of kBlock. a3: the stride.
constexpr uint32_t kHandlerShuffle = 1;

constexpr uint32_t kRing = 0;
constexpr uint32_t kBlock = 16;
