#pragma once
#include <stdint.h>

// a0, a1: x and y. a2: the result. a3: how many tiles each has.
constexpr uint32_t kHandlerMap = 1;

constexpr uint32_t kX = 0;
constexpr uint32_t kY = 1;
constexpr uint32_t kOut = 16;

constexpr uint32_t kOne = 0x3F800000;  // the bits of 1.0f
