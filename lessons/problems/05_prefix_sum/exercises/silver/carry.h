#pragma once
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kCores = 120, kSlotBytes = 16, kRounds = 7;

// The sum of the totals of all the cores before this one, by doubling. When a round starts, `sum`
// covers this core and the `distance - 1` before it. Each round has its own slots and semaphore,
// since a quick core may be a round ahead of a slow one.
inline uint32_t carry_into(uint32_t me, uint32_t total, uint32_t mailbox) {
    uint32_t sum = total;
    for (uint32_t round = 0; round < kRounds; ++round) {
        const uint32_t distance = 1 << round;
        const uint32_t incoming = mailbox + 2 * round * kSlotBytes;
        const uint32_t outgoing = incoming + kSlotBytes;
        const uint32_t signal = get_semaphore(round);

        if (me + distance < kCores) {
            km::l1(outgoing)[0] = sum;
            noc_async_write(outgoing, address_on(me + distance, incoming), kSlotBytes);
            noc_async_write_barrier();
            noc_semaphore_inc(address_on(me + distance, signal), 1);
        }
        if (me >= distance) {
            noc_semaphore_wait(km::l1(signal), 1);
            sum += km::l1(incoming)[0];
        }
    }
    noc_async_atomic_barrier();
    return sum - total;
}
