#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* answer = km::l1(command.a0);
        const uint32_t n = command.a1;
        const km::Partition share = km::partition(n, writer.me(), 12);  // TODO: for any group

        uint32_t sum = 0;
        for (uint32_t i = share.start; i < share.start + share.len; ++i) sum += i * i;
        answer[0] = sum;
        return true;
    });
}
