#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* a = km::l1(command.a0);
        auto* b = km::l1(command.a1);
        auto* answer = km::l1(command.a2);
        const uint32_t bias = command.a3;

        uint32_t subtotal = bias;  // TODO: on the leader only
        for (uint32_t i = 0; i < 32; ++i) subtotal += a[i] * b[i];
        answer[0] = subtotal;
        return true;
    });
}
