#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t hours = command.a0 / 3600;
        const uint32_t minutes = command.a0 / 60 % 60;
        const uint32_t seconds = command.a0 % 60;
        writer.result(hours << 16 | minutes << 8 | seconds);
        return true;
    });
}
