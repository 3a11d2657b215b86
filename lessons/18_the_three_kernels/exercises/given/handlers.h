#pragma once
#include <stdint.h>

// a0: the source. a1: the target. a2, a3: the source's tiles down and across.
constexpr uint32_t kHandlerTranspose = 1;

constexpr uint32_t kIn = 0;
constexpr uint32_t kOut = 16;
