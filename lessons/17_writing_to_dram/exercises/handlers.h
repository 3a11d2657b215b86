#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerDraw = 1;

constexpr uint32_t kTiles = 0;
