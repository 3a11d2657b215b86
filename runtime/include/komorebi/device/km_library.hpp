// What ports, broadcast and routed messages share.
#pragma once

#include "komorebi/device/km_marks.hpp"
#include "komorebi/device/km_worker.hpp"

namespace km::detail {

// A word that the NoC may increment. Like tt-metal's semaphores, it has 16 bytes to itself.
struct alignas(16) Signal {
    uint32_t value;
};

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

// Stores a word that the NoC is about to send. Blackhole does not order a store before a later
// NoC command, but it does order it before a load of the same word, which the fence waits for.
FORCE_INLINE void store_for_noc(uint32_t address, uint32_t value) {
    *l1(address) = value;
    [[maybe_unused]] const uint32_t stored = *l1(address);
    look_afresh();
}

// Some neighbouring words, as they were. Take one, test a condition, and if it does not hold,
// wait: a change that came between the test and the wait is not missed.
template <uint32_t kCount, typename Word = uint32_t>
class Snapshot {
public:
    FORCE_INLINE explicit Snapshot(const volatile Word* words) : address_(address_of(words)) {
        look_afresh();
        for (uint32_t at = 0; at < kCount * kStride; at += kStride) seen_[at] = l1(address_)[at];
    }
    uint32_t operator[](uint32_t index) const { return seen_[index * kStride]; }

    // Watches the first `count`. With `cycles`, it also returns true after that long.
    FORCE_INLINE bool wait(const char* where, uint32_t count = kCount, uint32_t cycles = 0) const {
        return platform::wait_change(address_, seen_, count * kStride, where, cycles);
    }

private:
    static constexpr uint32_t kStride = sizeof(Word) / 4;

    uint32_t address_;
    uint32_t seen_[kCount * kStride] = {};  // padding stays 0 in L1 too
};

}  // namespace km::detail
