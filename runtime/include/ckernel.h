// What kernels use of tt-metal's lowest layer: ordered loads and stores, and the mailboxes between
// a core's CPUs. A compute kernel has it without an include.
#pragma once

#include "ckernel_defs.h"
#include "komorebi/virtual/call.h"
#include "komorebi/virtual/compute_abi.h"
#include "komorebi/virtual/lacking.h"

#define TT_ALWAYS_INLINE FORCE_INLINE
#define NOINLINE __attribute__((noinline))
#define NOCLONE

namespace ckernel {

// On a card these also wait until the access is over. Here every access is over at once.
template <typename T>
FORCE_INLINE T load_blocking(volatile T* place) {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "load_blocking takes two bytes or four");
    asm volatile("" ::: "memory");
    const T value = *place;
    asm volatile("" ::: "memory");
    return value;
}
template <typename T, typename Value>
FORCE_INLINE void store_blocking(volatile T* place, Value&& value) {
    static_assert(sizeof(T) == 4, "store_blocking takes four bytes");
    asm volatile("" ::: "memory");
    *place = static_cast<T>(value);
    asm volatile("" ::: "memory");
}
FORCE_INLINE void invalidate_data_cache() { asm volatile("fence" ::: "memory"); }

FORCE_INLINE uint64_t read_wall_clock() { return km::detail::call_wide(km::abi::kClock); }

// A queue of words from each CPU to each other one. `cpu` is the ThreadId of the other end.
#if defined(COMPILE_FOR_NCRISC)
#define KM_NO_MAILBOX __attribute__((error("km:no-mailbox")))
KM_NO_MAILBOX void mailbox_write(uint8_t cpu, uint32_t word);
KM_NO_MAILBOX uint32_t mailbox_read(uint8_t cpu);
KM_NO_MAILBOX bool mailbox_not_empty(uint8_t cpu);
#else
FORCE_INLINE void mailbox_write(uint8_t cpu, uint32_t word) {
    km::detail::call(km::abi::kMailboxWrite, cpu, word);
}
FORCE_INLINE uint32_t mailbox_read(uint8_t cpu) {
    return km::detail::call(km::abi::kMailboxRead, cpu);
}
FORCE_INLINE bool mailbox_not_empty(uint8_t cpu) {
    return km::detail::call(km::abi::kMailboxHasWord, cpu);
}
#endif

// Whether `value` fits in so many bits.
template <typename T>
constexpr bool is_valid(T value, uint8_t bits) {
    return uint64_t(value) >> bits == 0;
}

template <DstSync kSync, bool kWide, DstTileShape kShape>
constexpr uint32_t get_dest_max_tiles() {
    return DEST_NUM_TILES_FP16 << kShape >> kWide >> (kSync == DstSync::SyncHalf);
}

}  // namespace ckernel

#if defined(COMPILE_FOR_TRISC)
#include "komorebi/virtual/llk/sync.h"
#endif
