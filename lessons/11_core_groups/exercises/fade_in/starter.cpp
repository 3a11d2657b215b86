#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        auto* row = km::l1(command.a0);

        const uint32_t keep = group.size - group.rank;  // TODO: the other way up
        for (uint32_t x = 0; x < command.a1; ++x) row[x] = row[x] * keep / group.size;
        return true;
    });
}
