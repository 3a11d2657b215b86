#include "hailstone.h"
#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t starts = command.a0;
        const uint32_t total_address = command.a1;

        // TODO: pull ranges, in place of this one share.
        uint32_t total = 0;
        const auto group = km::group_of(command, reader.me());
        const auto [first, count] = km::partition(starts, group.rank, group.size);
        for (uint32_t n = first; n < first + count; ++n) total += steps_from(n);
        km::l1(total_address)[0] = total;
    });
}
