// a0 times, the first core of each line multicasts a word, and waits for every receiver's answer.
#include "komorebi/device/km_broadcast.hpp"

void kernel_main() {
    km::Reader reader;
    const auto word = [&](size_t offset) { return reader.arg(offset / 4); };
    const uint32_t rank = word(offsetof(km::BroadcastArgs, rank));
    const uint32_t receivers = word(offsetof(km::BroadcastArgs, receivers));
    const uint32_t start = word(offsetof(km::BroadcastArgs, mc_start));
    const uint32_t end = word(offsetof(km::BroadcastArgs, mc_end));
    const uint32_t cast = get_semaphore(0), answers = get_semaphore(1);
    const uint64_t on_receivers =
        get_noc_multicast_addr(start & 0xFFFF, start >> 16, end & 0xFFFF, end >> 16, cast);
    const uint64_t on_sender =
        km::platform::noc_address(word(offsetof(km::BroadcastArgs, sender)), answers);
    uint32_t count = 0;
    reader.run([&](const km_command_t& command) {
        for (uint32_t left = command.a0; left && rank != km::kBroadcastNone; --left) {
            ++count;
            if (rank == 0) {
                noc_semaphore_set(km::l1(cast), count);
                noc_semaphore_set_multicast(cast, on_receivers, receivers);
                noc_semaphore_wait(km::l1(answers), count * receivers);
                noc_async_write_barrier();
            } else {
                noc_semaphore_wait(km::l1(cast), count);
                noc_semaphore_inc(on_sender, 1);
            }
        }
        noc_async_atomic_barrier();
    });
}
