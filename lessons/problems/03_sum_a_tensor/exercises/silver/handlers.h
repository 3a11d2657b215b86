#pragma once
#include <stdint.h>

// Each core sums its share of the source into the target's tile of its rank.
// a0, a1, a2: the addresses of the source, the ones and the target. a3: the source's tiles.
// a4: the pattern for the source. a5: the pattern "A", for the single tiles.
constexpr uint32_t kHandlerSum = 1;

constexpr uint32_t kInA = 0;
constexpr uint32_t kInB = 1;
constexpr uint32_t kOnes = 2;
constexpr uint32_t kOut = 16;

constexpr uint32_t kBlock = 64;
