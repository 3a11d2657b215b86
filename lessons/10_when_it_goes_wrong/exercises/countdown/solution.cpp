#include "api/debug/dprint.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t n = command.a0, step = command.a1;
        uint32_t sum = 0;
        for (uint32_t taken = 0; taken < n; taken += step) sum += n - taken;
        writer.result(sum);
        return true;
    });
}
