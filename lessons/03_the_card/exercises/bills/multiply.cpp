#include "komorebi/device/km_worker.hpp"

// Multiplies this core's rows of two tensors, number by number, into its row of a third.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* a = km::l1(command.a0);
        auto* b = km::l1(command.a1);
        auto* product = km::l1(command.a2);
        const uint32_t width = command.a3;

        for (uint32_t i = 0; i < width; ++i) product[i] = a[i] * b[i];
        return true;
    });
}
