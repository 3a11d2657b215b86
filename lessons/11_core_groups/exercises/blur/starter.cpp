#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* row = km::l1(command.a0);
        const int width = command.a1;

        // TODO: replace each pixel by the mean of those within `rank` places of it.
        return true;
    });
}
