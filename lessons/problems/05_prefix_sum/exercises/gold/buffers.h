#pragma once
#include <stdint.h>

constexpr uint32_t kIn = 0, kConstants = 1, kAbove = 2, kCarry = 3, kOut = 16;

// The pages of kConstants.
constexpr uint32_t kUpper = 0, kLower = 1, kOnes = 2, kConstantPages = 3;
