#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t since_midnight = command.a0;
        const uint32_t hours = since_midnight / 3600;
        const uint32_t minutes = since_midnight / 60 % 60;
        const uint32_t seconds = since_midnight % 60;
        writer.result(hours);  // TODO: all three
        return true;
    });
}
