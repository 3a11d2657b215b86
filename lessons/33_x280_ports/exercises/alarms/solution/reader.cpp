#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t& command) {
        const auto readings = km::l1(command.a0);
        const uint32_t each = command.a1;
        const uint32_t limit = command.a2;

        for (uint32_t n = 0; n < each; ++n) {
            if (readings[n] <= limit) continue;
            km::X280Msg receipt;
            if (!port.call(readings[n], 0, 0, receipt)) return;
        }
    });
}
