#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0, kOut = 16;
