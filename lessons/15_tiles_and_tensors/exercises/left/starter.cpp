#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto tile = km::l1(command.a0);

        uint32_t total = 0;
        // TODO: this is the top half.
        for (uint32_t i = 0; i < 256; ++i) total += tile[i] + tile[256 + i];
        writer.result(total);
        return true;
    });
}
