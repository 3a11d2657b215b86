// Small things that tt-metal's firmware gives every kernel.
#pragma once

#include "komorebi/virtual/kernel_common.h"

#define MEM_L1_BASE 0

FORCE_INLINE uint64_t get_timestamp() { return km::detail::call_wide(km::abi::kClock); }
FORCE_INLINE uint32_t get_timestamp_32b() { return get_timestamp(); }
FORCE_INLINE void clobber_all_memory() { asm volatile("" ::: "memory"); }

inline void zero_l1_buf(uint32_t* words, uint32_t bytes) {
    for (uint32_t* word = words; word < words + bytes / 4; ++word) *word = 0;
}
