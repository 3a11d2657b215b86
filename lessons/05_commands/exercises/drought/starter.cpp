#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t rain = command.a0;

        // TODO: send the longest run of dry days so far.
        return true;
    });
}
