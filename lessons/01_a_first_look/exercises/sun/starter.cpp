#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* patch = km::l1(command.a0);
        const int centre_x = command.a1, centre_y = command.a2, radius = command.a3;

        // TODO: set all 256 pixels of this core's patch.
        return true;
    });
}
