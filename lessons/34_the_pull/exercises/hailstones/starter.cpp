#include "hailstone.h"
#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        uint32_t total = 0;
        const auto group = km::group_of(command, reader.me());
        const auto [first, count] = km::partition(command.a0, group.rank, group.size);
        for (uint32_t n = first; n < first + count; ++n) total += steps_from(n);
        km::l1(command.a1)[0] = total;
    });
}
