#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kBins = 64, kBytes = kBins * 4;

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t sets = command.a0;
        const auto total = km::l1(command.a1);
        const uint32_t mailbox = command.a2;
        const uint32_t count = command.a3;
        const uint32_t sender = command.a4;
        const uint32_t receiver = command.a5;
        const uint32_t filled = get_semaphore(0);   // on the receiver
        const uint32_t emptied = get_semaphore(1);  // on the sender

        for (uint32_t set = 0; set < count; ++set) {
            if (writer.me() == sender) {
                noc_async_write(sets + set * kBytes, address_on(receiver, mailbox), kBytes);
                noc_async_write_barrier();
                noc_semaphore_inc(address_on(receiver, filled), 1);
                noc_semaphore_wait(km::l1(emptied), 1);
                noc_semaphore_set(km::l1(emptied), 0);
            }
            if (writer.me() == receiver) {
                noc_semaphore_wait(km::l1(filled), 1);
                noc_semaphore_set(km::l1(filled), 0);
                for (uint32_t bin = 0; bin < kBins; ++bin) total[bin] += km::l1(mailbox)[bin];
                noc_semaphore_inc(address_on(sender, emptied), 1);
            }
        }
        noc_async_atomic_barrier();
        return true;
    });
}
