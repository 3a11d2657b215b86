#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* row = km::l1(command.a0);
        const uint32_t width = command.a1;
        const km::Group group = km::group_of(command, writer.me());

        switch (km::handler(command)) {
            case kHandlerInvert:
                for (uint32_t x = 0; x < width; ++x) row[x] = 255 - row[x];
                break;
            case kHandlerFade:
                for (uint32_t x = 0; x < width; ++x) {
                    row[x] = row[x] * (group.size - group.rank) / group.size;
                }
                break;
        }
        return true;
    });
}
