#include "gather.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* numbers = km::l1(command.a0);
        const uint32_t subtotals_address = command.a1, inbox_address = command.a2;
        const km::Group group = km::group_of(command, writer.me());

        if (km::handler(command) == kHandlerAdd) {
            uint32_t sum = 0;
            for (uint32_t i = 0; i < 32; ++i) sum += numbers[i];
            km::l1(subtotals_address)[0] = sum;
        }

        if (km::handler(command) == kHandlerCollect && group.rank == 0) {
            gather(group, subtotals_address, inbox_address);
            auto* inbox = km::l1(inbox_address);
            uint32_t total = 0;
            for (uint32_t rank = 0; rank < group.size; ++rank) total += inbox[4 * rank];
            writer.result(total);
        }
        return true;
    });
}
