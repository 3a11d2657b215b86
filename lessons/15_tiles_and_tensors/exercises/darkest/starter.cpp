#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto tile = km::l1(command.a0);
        const uint32_t rows = command.a1;     // 1 to 32
        const uint32_t columns = command.a2;  // 1 to 32

        uint32_t least = 0xFFFFFFFF;
        // TODO: look at every real value, and at no padding.
        writer.result(least);
        return true;
    });
}
