#pragma once
#include <stdint.h>

// a0: x. a1: the target. a2: how many tiles in all. a3: the pattern. a4: y.
constexpr uint32_t kHandlerMap = 1;

constexpr uint32_t kInA = 0, kInB = 1;
constexpr uint32_t kOtherA = 2, kOtherB = 3;
constexpr uint32_t kOutA = 16, kOutB = 17;
constexpr uint32_t kBlock = 8;
