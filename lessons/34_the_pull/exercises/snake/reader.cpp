#include "hailstone.h"
#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t& command) {
        uint32_t total = 0, first;
        while (const uint32_t count = port.next(first)) {
            for (uint32_t n = first; n < first + count; ++n) total += steps_from(n);
        }
        km::l1(command.a1)[0] = total;
    });
}
