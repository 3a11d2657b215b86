#include "komorebi/device/km_worker.hpp"
#include "strips.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t scores = command.a0;
        const uint32_t ones = command.a1;
        const uint32_t width = command.a3;
        const uint32_t strip = km::group_of(command, reader.me()).rank;
        read_tiles(ones, 0, 1, kOnes);
        read_tiles(scores, strip * width, width, kIn);
    });
}
