#include "api/debug/assert.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        uint32_t a = command.a0, b = command.a1;
        ASSERT(a > b);
        while (b != 0) {
            a = b;
            b = a % b;
        }
        writer.result(a);
        return a > 1;
    });
}
