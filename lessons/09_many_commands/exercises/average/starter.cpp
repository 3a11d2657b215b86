#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t sample = command.a0;

        // TODO: send the mean of the last four samples.
        return true;
    });
}
