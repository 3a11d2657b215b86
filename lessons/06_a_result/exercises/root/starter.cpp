#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t n = command.a0;

        // TODO: send the square root of n, rounded down.
        return true;
    });
}
