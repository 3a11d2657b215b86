#include "komorebi/device/km_worker.hpp"
#include "strips.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t chances = command.a2;
        const uint32_t width = command.a3;
        const uint32_t strip = km::group_of(command, writer.me()).rank;
        write_tiles(chances, strip * width, width);
        return true;
    });
}
