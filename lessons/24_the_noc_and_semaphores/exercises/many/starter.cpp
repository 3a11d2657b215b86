#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kBins = 64, kBytes = kBins * 4;

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t counts = command.a0;
        const uint32_t mailbox = command.a1;
        const uint32_t signal = get_semaphore(0);
        const km::Group group = km::group_of(command, writer.me());

        if (group.rank > 0) {
            const uint32_t target = mailbox;  // TODO: a place for each sender
            noc_async_write(counts, address_on(group.base, target), kBytes);
            noc_async_write_barrier();
            noc_semaphore_inc(address_on(group.base, signal), 1);
            noc_async_atomic_barrier();
            return true;
        }
        const uint32_t senders = 1;  // TODO
        noc_semaphore_wait(km::l1(signal), senders);
        noc_semaphore_set(km::l1(signal), 0);
        for (uint32_t i = 0; i < senders * kBins; ++i)
            km::l1(counts)[i % kBins] += km::l1(mailbox)[i];
        return true;
    });
}
