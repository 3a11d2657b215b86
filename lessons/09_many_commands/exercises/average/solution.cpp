#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t recent[4] = {};
    uint32_t seen = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t sample = command.a0;

        recent[seen % 4] = sample;
        ++seen;
        const uint32_t sum = recent[0] + recent[1] + recent[2] + recent[3];
        writer.result(sum / (seen < 4 ? seen : 4));
        return true;
    });
}
