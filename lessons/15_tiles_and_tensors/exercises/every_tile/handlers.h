#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerLeast = 1;  // a0: the address of a tile in this core's L1
