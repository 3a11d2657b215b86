#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* row = km::l1(command.a0);
        const int width = command.a1;

        const int reach = km::group_of(command, writer.me()).rank;
        uint32_t old[64];
        for (int x = 0; x < width; ++x) old[x] = row[x];

        for (int x = 0; x < width; ++x) {
            uint32_t sum = 0, count = 0;
            for (int i = x - reach; i <= x + reach; ++i) {
                if (i < 0 || i >= width) continue;
                sum += old[i];
                ++count;
            }
            row[x] = sum / count;
        }
        return true;
    });
}
