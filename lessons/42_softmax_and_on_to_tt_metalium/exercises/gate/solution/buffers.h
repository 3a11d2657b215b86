#pragma once
#include <stdint.h>

constexpr uint32_t kGates = 0;
constexpr uint32_t kValues = 1;
constexpr uint32_t kOut = 16;
