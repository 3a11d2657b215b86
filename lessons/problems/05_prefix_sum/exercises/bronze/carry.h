#pragma once
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kCores = 120, kSlotBytes = 16;

// The sum of the totals of all the cores before this one, by a relay.
inline uint32_t carry_into(uint32_t me, uint32_t total, uint32_t mailbox) {
    const uint32_t incoming = mailbox, outgoing = mailbox + kSlotBytes;
    const uint32_t signal = get_semaphore(0);

    uint32_t carry = 0;
    if (me > 0) {
        noc_semaphore_wait(km::l1(signal), 1);
        carry = km::l1(incoming)[0];
    }
    if (me + 1 < kCores) {
        km::l1(outgoing)[0] = carry + total;
        noc_async_write(outgoing, address_on(me + 1, incoming), kSlotBytes);
        noc_async_write_barrier();
        noc_semaphore_inc(address_on(me + 1, signal), 1);
        noc_async_atomic_barrier();
    }
    return carry;
}
