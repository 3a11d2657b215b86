#pragma once
#include <stdint.h>

// a0: the source. a1: the target. a2, a3: the source's tiles down and across.
constexpr uint32_t kHandlerTranspose = 1;
constexpr uint32_t kHandlerCopy = 2;

constexpr uint32_t kIn = 0;      // from the reader to compute
constexpr uint32_t kDirect = 1;  // from the reader to the writer
constexpr uint32_t kOut = 16;    // from compute to the writer
