#pragma once
#include <stdint.h>

// a0: the source. a1: the target. a2: how many tiles. a3: the bits of a float.
constexpr uint32_t kHandlerDevelop = 1;

constexpr uint32_t kIn = 0;
constexpr uint32_t kOut = 16;

constexpr uint32_t kOne = 0x3F800000;  // the bits of 1.0f
