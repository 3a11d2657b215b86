#pragma once
#include <stdint.h>

// For both, a0 is the picture's address and a1 its width.
constexpr uint32_t kHandlerInvert = 1;
constexpr uint32_t kHandlerFade = 2;
