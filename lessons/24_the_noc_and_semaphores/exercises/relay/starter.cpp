#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kBins = 64, kBytes = kBins * 4;

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t counts = command.a0;
        const uint32_t mailbox = command.a1;
        const uint32_t signal = get_semaphore(0);
        const km::Group group = km::group_of(command, writer.me());

        // TODO: receive and add, then send.
        return true;
    });
}
