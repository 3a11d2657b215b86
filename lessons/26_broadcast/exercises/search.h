#pragma once
#include <stdint.h>

constexpr uint32_t kLibrary = 0, kQuestions = 1, kBest = 16;
constexpr uint32_t kPages = 4, kPageBytes = 2048;  // a block is four tiles
