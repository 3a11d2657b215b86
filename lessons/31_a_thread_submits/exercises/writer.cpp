#include "komorebi/device/km_worker.hpp"

// a0: where this core's readings are. a1: how many. a2: the limit.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto readings = km::l1(command.a0);
        uint32_t below = 0;
        for (uint32_t n = 0; n < command.a1; ++n) below += readings[n] < command.a2;
        writer.result(below);
        return true;
    });
}
