#pragma once
#include <stdint.h>

// a0: x. a1: the target. a2: how many tiles in all. a3: the pattern. a4: y.
constexpr uint32_t kHandlerMap = 1;

constexpr uint32_t kInA = 0;
constexpr uint32_t kInB = 1;
constexpr uint32_t kOtherA = 2;
constexpr uint32_t kOtherB = 3;
constexpr uint32_t kOutA = 16;
constexpr uint32_t kOutB = 17;
constexpr uint32_t kBlock = 8;
