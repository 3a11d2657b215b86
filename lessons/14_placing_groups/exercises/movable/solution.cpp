#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* answer = km::l1(command.a0);
        const uint32_t n = command.a1;
        const km::Group group = km::group_of(command, writer.me());
        const km::Partition share = km::partition(n, group.rank, group.size);

        uint32_t sum = 0;
        for (uint32_t i = share.start; i < share.start + share.len; ++i) sum += i * i;
        answer[0] = sum;
        return true;
    });
}
