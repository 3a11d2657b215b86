#include "komorebi/device/km_worker.hpp"

// Answers one question about the 365 daily temperatures in this core's L1.
void kernel_main() {
    km::Writer writer;
    const uint32_t address = writer.arg(0);  // of the temperatures: lesson 7 explains `arg`
    writer.run([&](const km_command_t& command) {
        const uint32_t question = command.a0;

        int32_t lowest = 1000, sum = 0;
        uint32_t coldest_day = 0, frosts = 0;
        for (uint32_t day = 0; day < 365; ++day) {
            const int32_t degrees = km::l1(address)[day];
            sum += degrees;
            if (degrees < 0) ++frosts;
            if (degrees < lowest) {
                lowest = degrees;
                coldest_day = day;
            }
        }

        if (question == 0) writer.result(lowest);
        if (question == 1) writer.result(__builtin_bit_cast(uint32_t, sum * (1.0f / 365)));
        if (question == 2) writer.result(coldest_day << 12 | frosts);
        return true;
    });
}
