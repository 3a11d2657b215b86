#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* patch = km::l1(command.a0);
        const int centre_x = command.a1, centre_y = command.a2, radius = command.a3;

        const int left = writer.me() % 12 * 16;
        const int top = writer.me() / 12 * 16;
        for (int i = 0; i < 256; ++i) {
            const int dx = left + i % 16 - centre_x;
            const int dy = top + i / 16 - centre_y;
            patch[i] = dx * dx + dy * dy <= radius * radius ? 1 : 0;
        }
        return true;
    });
}
