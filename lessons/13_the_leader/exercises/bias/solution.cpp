#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* a = km::l1(command.a0);
        auto* b = km::l1(command.a1);
        auto* answer = km::l1(command.a2);
        const uint32_t bias = command.a3;

        const km::Group group = km::group_of(command, writer.me());
        uint32_t subtotal = group.rank == 0 ? bias : 0;
        for (uint32_t i = 0; i < 32; ++i) subtotal += a[i] * b[i];
        answer[0] = subtotal;
        return true;
    });
}
