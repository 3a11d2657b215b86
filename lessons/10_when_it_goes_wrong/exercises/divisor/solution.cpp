#include "api/debug/assert.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        uint32_t a = command.a0, b = command.a1;
        while (b != 0) {
            const uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        writer.result(a);
        return true;
    });
}
