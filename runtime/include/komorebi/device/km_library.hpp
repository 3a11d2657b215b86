// What ports, broadcast and routed messages share.
#pragma once

#include "komorebi/device/km_marks.hpp"
#include "komorebi/device/km_worker.hpp"

namespace km::detail {

// How the platform's library words are divided.
constexpr uint32_t kBroadcastWordsOffset = 0;
constexpr uint32_t kMessageWordsOffset = 128;

// Wait limits for whoever depends on another wait, so that the other is the first to fail.
constexpr uint32_t kBehindAWait = 2;

inline bool refuse(const char* where, Refusal why, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0) {
    platform::mark(Mark::kRefusal, static_cast<uint32_t>(why));
    return platform::give_up(where, a, b, c);
}

FORCE_INLINE uint32_t address_of(const volatile void* in_l1) {
    return reinterpret_cast<uintptr_t>(in_l1);
}

// Blackhole may cache L1 reads. After this, loads see what others have written.
FORCE_INLINE void look_afresh() { asm volatile("fence" ::: "memory"); }

// Some neighbouring words, as they were. Take one, test a condition, and if it does not hold,
// wait: a change that came between the test and the wait is not missed.
template <uint32_t kCount>
class Snapshot {
public:
    FORCE_INLINE explicit Snapshot(const volatile uint32_t* words) : words_(words) {
        look_afresh();
        for (uint32_t index = 0; index < kCount; ++index) seen_[index] = words[index];
    }
    uint32_t operator[](uint32_t index) const { return seen_[index]; }

    // Watches the first `count`. With `cycles`, it also returns true after that long.
    FORCE_INLINE bool wait(const char* where, uint32_t count = kCount, uint32_t cycles = 0) const {
        return platform::wait_change(address_of(words_), seen_, count, where, cycles);
    }

private:
    const volatile uint32_t* words_;
    uint32_t seen_[kCount];
};

}  // namespace km::detail
