// ASSERT. A card checks it only under tt-metal's watcher; the virtual card always does.
#pragma once

#include "komorebi/virtual/call.h"

#define ASSERT(condition, ...)                                      \
    do {                                                            \
        if (!(condition)) km::detail::call(km::abi::kAssertFailed); \
    } while (0)
