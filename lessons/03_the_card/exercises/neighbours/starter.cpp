#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t&) {
        // TODO: count this core's neighbours in its own panel.
        return true;
    });
}
