#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t hours = command.a0;
        const uint32_t minutes = command.a1;
        uint32_t seconds = hours * 3600;
        seconds += minutes * 60;
        writer.result(seconds);
        return true;
    });
}
