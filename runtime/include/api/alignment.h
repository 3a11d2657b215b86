// Rounding addresses up.
#pragma once

#include <stdint.h>

constexpr bool is_power_of_2(uint32_t number) { return __builtin_popcount(number) == 1; }
constexpr uint32_t align_power_of_2(uint32_t address, uint32_t alignment) {
    return (address + alignment - 1) & -alignment;
}
constexpr uint32_t align(uint32_t address, uint32_t alignment) {
    return align_power_of_2(address, alignment);
}
