#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerPush = 1;  // a0: the number
constexpr uint32_t kHandlerAdd = 2;
constexpr uint32_t kHandlerSubtract = 3;
constexpr uint32_t kHandlerMultiply = 4;
constexpr uint32_t kHandlerLook = 5;  // changes nothing
