// tt-metal's checks of its own low-level calls, which the virtual card treats as ASSERTs.
#pragma once

#include "api/debug/assert.h"

#define LLK_ASSERT(condition, message) ASSERT(condition)
#define LLK_PANIC(condition, message) ASSERT(!(condition))
