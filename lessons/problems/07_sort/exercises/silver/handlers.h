#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerPost = 1;
constexpr uint32_t kHandlerSort = 2;
