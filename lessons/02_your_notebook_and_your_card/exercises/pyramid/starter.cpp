#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t layers = command.a0;

        // TODO: count the oranges, and send the count as the result.
        return true;
    });
}
