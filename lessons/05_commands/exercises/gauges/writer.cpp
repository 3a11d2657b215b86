#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t total = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t rain = command.a0;
        total += rain;
        writer.result(total);
        return true;
    });
}
