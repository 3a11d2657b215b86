#include "komorebi/device/km_worker.hpp"

// TODO: start z at the pixel, and add the command's c at each step.
uint32_t steps_to_escape(int cx, int cy, uint32_t limit) {
    int x = 0, y = 0;
    uint32_t steps = 0;
    while (steps < limit && x * x + y * y <= 4 * 4096 * 4096) {
        const int next_x = ((x * x - y * y) >> 12) + cx;
        y = ((2 * x * y) >> 12) + cy;
        x = next_x;
        ++steps;
    }
    return steps;
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* patch = km::l1(command.a0);
        const uint32_t limit = command.a1;
        const int cx = command.a2, cy = command.a3;

        const int left = writer.me() % 12 * 16;
        const int top = writer.me() / 12 * 16;
        for (int i = 0; i < 256; ++i) {
            const int pixel_x = (left + i % 16 - 96) * 64;
            const int pixel_y = (top + i / 16 - 80) * 64;
            patch[i] = steps_to_escape(pixel_x, pixel_y, limit);
        }
        return true;
    });
}
