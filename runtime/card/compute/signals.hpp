// The mailboxes and the Tensix semaphores, by which one core's CPUs signal to each other.
#pragma once

#include <deque>

#include "card/compute/engine.hpp"

namespace km {

// In the order of ckernel::ThreadId. The writer has no mailboxes.
constexpr std::array kMailboxOwners{kReader, kUnpack, kMath, kPack};
constexpr uint32_t kMailboxEnds = kMailboxOwners.size();
constexpr uint32_t kTensixSemaphores = 8;

// A number for each thing that is counted: a mailbox's words, a semaphore's posts and its gets.
constexpr uint32_t mailbox_channel(uint32_t from, uint32_t to) { return from * kMailboxEnds + to; }
constexpr uint32_t kMailboxes = kMailboxEnds * kMailboxEnds;
constexpr uint32_t posts_channel(uint32_t semaphore) { return kMailboxes + semaphore; }
constexpr uint32_t gets_channel(uint32_t semaphore) {
    return posts_channel(semaphore) + kTensixSemaphores;
}
static_assert(gets_channel(kTensixSemaphores) == kSignalChannels);

struct Mailbox {
    std::deque<uint32_t> words;
    uint64_t taken = 0;
};

struct TensixSemaphore {
    static constexpr uint32_t kMost = 15;

    uint32_t value = 0, limit = 1;
    uint64_t posts = 0, gets = 0;
};

struct Signals {
    explicit Signals(const ComputeConfig&) {}

    std::array<Mailbox, kMailboxes> mailboxes;
    std::array<TensixSemaphore, kTensixSemaphores> semaphores;
};

inline Signals& signals_of(Machine& machine, const Core& core) {
    return machine.unit<PerComputeCore<Signals>>()[core];
}

}  // namespace km
