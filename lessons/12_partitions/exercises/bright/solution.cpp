#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* answer = km::l1(command.a0);
        auto* pixels = km::l1(command.a1);
        const uint32_t items = command.a2, threshold = command.a3;

        const km::Group group = km::group_of(command, writer.me());
        const km::Partition share = km::partition(items, group.rank, group.size);
        uint32_t count = 0;
        for (uint32_t i = share.start; i < share.start + share.len; ++i) {
            if (pixels[i] > threshold) ++count;
        }
        answer[0] = count;
        return true;
    });
}
