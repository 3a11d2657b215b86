#include "api/dataflow/dataflow_api.h"
#include "buckets.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"
#include "sorting.h"

// The words of a slot: how many keys it holds, how many of its sender's keys went to earlier
// buckets, and then the keys.
constexpr uint32_t kCount = 0, kSmaller = 1, kKeys = 2, kSlotBytes = 32 * kKeyBytes;

// Sends each key of the row to the core that owns its bucket.
void post(uint32_t me, uint32_t row, uint32_t outbox, uint32_t inbox) {
    uint32_t counts[kCores] = {};
    for (uint32_t i = 0; i < kRowKeys; ++i) {
        const uint32_t key = km::l1(row)[i];
        const uint32_t owner = owner_of(key);
        km::l1(outbox + owner * kSlotBytes)[kKeys + counts[owner]] = key;
        ++counts[owner];
    }

    uint32_t smaller = 0;
    for (uint32_t owner = 0; owner < kCores; ++owner) {
        const uint32_t slot = outbox + owner * kSlotBytes;
        km::l1(slot)[kCount] = counts[owner];
        km::l1(slot)[kSmaller] = smaller;
        const uint32_t bytes = (kKeys + counts[owner]) * kKeyBytes;
        noc_async_write(slot, address_on(owner, inbox + me * kSlotBytes), bytes);
        smaller += counts[owner];
    }
    noc_async_write_barrier();
}

// Sorts the keys that have come, and writes them to their places.
void sort(uint32_t inbox, uint32_t staging, uint32_t out) {
    uint32_t bucket[kMostInBucket];
    uint32_t count = 0, smaller = 0;
    for (uint32_t sender = 0; sender < kCores; ++sender) {
        auto* slot = km::l1(inbox + sender * kSlotBytes);
        const uint32_t sent = slot[kCount];
        for (uint32_t i = 0; i < sent; ++i) bucket[count++] = slot[kKeys + i];
        smaller += slot[kSmaller];
    }

    const uint32_t sorted = lined_up(staging, smaller);
    sort_bucket(bucket, count, sorted);
    write_keys(sorted, count, out, smaller);
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto keys = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t out = command.a1, staging = command.a2;
        const uint32_t outbox = command.a3, inbox = command.a4;

        if (km::handler(command) == kHandlerPost) {
            noc_async_read_page(writer.me(), keys, staging);
            noc_async_read_barrier();
            post(writer.me(), staging, outbox, inbox);
        }
        if (km::handler(command) == kHandlerSort) sort(inbox, staging, out);
        return true;
    });
}
