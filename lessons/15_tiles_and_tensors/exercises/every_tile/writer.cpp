#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        if (km::handler(command) != kHandlerLeast) return true;
        const auto tile = km::l1(command.a0);

        uint32_t least = tile[0];
        for (uint32_t i = 1; i < 32 * 32; ++i) {
            const uint32_t value = tile[i];
            if (value < least) least = value;
        }
        writer.result(least);
        return true;
    });
}
