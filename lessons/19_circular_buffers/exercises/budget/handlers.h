#pragma once
#include <stdint.h>

// a0: the source. a1: the target. a2: how many tiles, a multiple of a3. a3: tiles in a block.
constexpr uint32_t kHandlerCopy = 1;

constexpr uint32_t kRing = 0;
