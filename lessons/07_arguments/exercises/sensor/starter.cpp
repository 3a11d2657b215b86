#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t readings[] = {command.a1, command.a2, command.a3, command.a4};

        // TODO: correct the first command.a0 readings, and send their sum.
        return true;
    });
}
