#include "hailstone.h"
#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t& command) {
        const uint32_t total_address = command.a1;

        uint32_t total = 0;
        uint32_t first;
        uint32_t count = port.next(first);
        while (count > 0) {
            for (uint32_t n = first; n < first + count; ++n) total += steps_from(n);
            count = port.next(first);
        }
        km::l1(total_address)[0] = total;
    });
}
