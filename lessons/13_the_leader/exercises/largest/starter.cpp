#include "gather.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* numbers = km::l1(command.a0);
        const uint32_t findings_address = command.a1, inbox_address = command.a2;
        const km::Group group = km::group_of(command, writer.me());

        if (km::handler(command) == kHandlerSearch) {
            // TODO: leave what the leader will need at findings_address.
        }

        if (km::handler(command) == kHandlerCollect && group.rank == 0) {
            // TODO: gather every member's finding, and send the place of the largest.
        }
        return true;
    });
}
