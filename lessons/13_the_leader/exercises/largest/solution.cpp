#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());

        if (km::handler(command) == kHandlerSearch) {
            auto* numbers = km::l1(command.a0);
            uint32_t best = 0;
            for (uint32_t i = 1; i < 32; ++i) {
                if (numbers[i] > numbers[best]) best = i;
            }
            km::l1(command.a1)[0] = numbers[best];
            km::l1(command.a1)[1] = 32 * group.rank + best;
        }

        if (km::handler(command) == kHandlerCollect && group.rank == 0) {
            const auto findings = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
            for (uint32_t rank = 0; rank < group.size; ++rank) {
                noc_async_read_page(group.base + rank, findings, command.a2 + 16 * rank);
            }
            noc_async_read_barrier();

            auto* inbox = km::l1(command.a2);
            uint32_t winner = 0;
            for (uint32_t rank = 1; rank < group.size; ++rank) {
                if (inbox[4 * rank] > inbox[4 * winner]) winner = rank;
            }
            writer.result(inbox[4 * winner + 1]);
        }
        return true;
    });
}
