#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t count = command.a0;
        const uint32_t readings[] = {command.a1, command.a2, command.a3, command.a4};

        // TODO: correct the first `count` readings, and send their sum.
        return true;
    });
}
