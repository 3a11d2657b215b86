#include "komorebi/device/km_worker.hpp"
#include "strips.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t strip = km::group_of(command, writer.me()).rank, width = command.a3;
        write_tiles(command.a2, strip * width, width);
        return true;
    });
}
