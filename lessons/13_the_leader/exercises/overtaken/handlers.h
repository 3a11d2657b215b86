#pragma once
#include <stdint.h>

// For both, a0 is the numbers' address, a1 the subtotals' and a2 the inbox's.
constexpr uint32_t kHandlerAdd = 1;
constexpr uint32_t kHandlerCollect = 2;
