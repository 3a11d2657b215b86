#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerFetch = 1;

constexpr uint32_t kTiles = 0;         // the buffer
constexpr uint32_t kTileBytes = 4096;  // one page of it: 32 x 32 numbers of 4 bytes
