#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t&) {
        const uint32_t row = writer.me() / 12;
        const uint32_t column = writer.me() % 12;
        writer.result(row * 12 + (11 - column));
        return true;
    });
}
