#include "komorebi/device/km_worker.hpp"
#include "strips.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t strip = km::group_of(command, reader.me()).rank, width = command.a3;
        read_tiles(command.a1, 0, 1, kOnes);
        read_tiles(command.a0, strip * width, width, kIn);
    });
}
