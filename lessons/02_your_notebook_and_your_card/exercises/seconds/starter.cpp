#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t hours = command.a0;
        const uint32 minutes = command.a1;
        const uint32_t seconds = hours * 3600;
        seconds += minutes * 60;
        writer.Result(seconds);
        return true;
    });
}
