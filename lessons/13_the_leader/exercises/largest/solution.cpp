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
            uint32_t best = 0;
            for (uint32_t i = 1; i < 32; ++i) {
                if (numbers[i] > numbers[best]) best = i;
            }
            auto* finding = km::l1(findings_address);
            finding[0] = numbers[best];
            finding[1] = 32 * group.rank + best;
        }

        if (km::handler(command) == kHandlerCollect && group.rank == 0) {
            gather(group, findings_address, inbox_address);

            auto* inbox = km::l1(inbox_address);
            uint32_t winner = 0;
            for (uint32_t rank = 1; rank < group.size; ++rank) {
                if (inbox[4 * rank] > inbox[4 * winner]) winner = rank;
            }
            writer.result(inbox[4 * winner + 1]);
        }
        return true;
    });
}
