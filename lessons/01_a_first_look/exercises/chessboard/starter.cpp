#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* patch = km::l1(command.a0);
        const uint32_t dark = command.a1, light = command.a2;
        const uint32_t row = writer.me() / 12, column = writer.me() % 12;

        const uint32_t shade = dark;  // TODO: light on every other patch

        for (int i = 0; i < 256; ++i) patch[i] = shade;
        return true;
    });
}
