#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* row = km::l1(command.a0);
        const uint32_t width = command.a1;
        const km::Group group = km::group_of(command, writer.me());

        const uint32_t keep = group.size - group.rank;  // TODO: the other way up
        for (uint32_t x = 0; x < width; ++x) row[x] = row[x] * keep / group.size;
        return true;
    });
}
