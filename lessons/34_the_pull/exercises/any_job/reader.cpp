#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t& command) {
        const auto job = km::l1(command.a0);
        const uint32_t cheap_cycles = job[0];
        const uint32_t first_dear = job[1];  // these cost four times as much
        const uint32_t dear_units = job[2];

        uint32_t done = 0;
        uint32_t first;
        uint32_t count = port.next(first);
        while (count > 0) {
            uint32_t cycles = 0;
            for (uint32_t unit = first; unit < first + count; ++unit) {
                const bool is_dear = unit >= first_dear && unit < first_dear + dear_units;
                cycles += is_dear ? 4 * cheap_cycles : cheap_cycles;
            }
            km::spin(cycles);
            done += count;
            count = port.next(first);
        }
        job[3] = done;
    });
}
