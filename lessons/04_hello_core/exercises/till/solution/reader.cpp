#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    uint32_t takings = 0;
    reader.run([&](const km_command_t& command) {
        auto* display = km::l1(command.a0);
        const uint32_t amount = command.a1;
        takings += amount;
        display[0] = takings;
    });
}
