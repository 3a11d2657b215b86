#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kSum = 1;

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto readings = km::l1(command.a0);
        const uint32_t each = command.a1;
        const uint32_t limit = command.a2;

        uint32_t sum = 0;
        uint32_t count = 0;
        for (uint32_t n = 0; n < each; ++n) {
            if (readings[n] <= limit) {
                sum += readings[n];
                count += 1;
            }
        }
        writer.result(km::handler(command) == kSum ? sum : count);
        return true;
    });
}
