#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t sales = 0;
    writer.run([&](const km_command_t& command) {
        auto* display = km::l1(command.a0);
        ++sales;
        display[1] = sales;
        return true;
    });
}
