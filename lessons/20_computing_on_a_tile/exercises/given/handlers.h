#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerCombine = 1;

constexpr uint32_t kMorning = 0;
constexpr uint32_t kEvening = 1;
constexpr uint32_t kOut = 16;
constexpr uint32_t kSecondOut = 17;  // only exercise 20.3 has this buffer
