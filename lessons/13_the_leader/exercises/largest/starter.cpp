#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());

        if (km::handler(command) == kHandlerSearch) {
            // TODO: leave what the leader will need at the address a1.
        }

        if (km::handler(command) == kHandlerCollect && group.rank == 0) {
            const auto findings = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
            // TODO: fetch every member's finding, and send the place of the largest.
        }
        return true;
    });
}
