#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto tile = km::l1(command.a0);
        const uint32_t rows = command.a1;     // 1 to 32
        const uint32_t columns = command.a2;  // 1 to 32

        uint32_t least = 0xFFFFFFFF;
        for (uint32_t row = 0; row < rows; ++row) {
            for (uint32_t column = 0; column < columns; ++column) {
                const uint32_t face = row / 16 * 2 + column / 16;
                const uint32_t value = tile[face * 256 + row % 16 * 16 + column % 16];
                if (value < least) least = value;
            }
        }
        writer.result(least);
        return true;
    });
}
