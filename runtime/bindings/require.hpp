// Checks what Python passes, which gets a ValueError.
#pragma once

#include <stdexcept>

inline void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}
