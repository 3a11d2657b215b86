#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto tile = km::l1(command.a0);

        uint32_t total = 0;
        for (uint32_t i = 0; i < 256; ++i) total += tile[i] + tile[512 + i];
        writer.result(total);
        return true;
    });
}
