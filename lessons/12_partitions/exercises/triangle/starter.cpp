#include "komorebi/device/km_worker.hpp"

uint32_t count_row(uint32_t y) {
    uint32_t count = 0;
    for (uint32_t x = 0; x < y; ++x) count += (x * x + y * y) % 7 == 0;
    return count;
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* answer = km::l1(command.a0);
        const uint32_t rows = command.a1;
        uint32_t count = 0;

        // TODO: add up count_row(y) for this core's rows.

        answer[0] = count;
        return true;
    });
}
