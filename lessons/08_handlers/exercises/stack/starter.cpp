#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t number = command.a0;
        // TODO: the four handlers, and the answer.
        return true;
    });
}
