#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto readings = km::l1(command.a0);
        const uint32_t each = command.a1;  // how many readings this core has
        const uint32_t limit = command.a2;

        uint32_t below = 0;
        for (uint32_t n = 0; n < each; ++n) {
            if (readings[n] < limit) below += 1;
        }
        writer.result(below);
        return true;
    });
}
