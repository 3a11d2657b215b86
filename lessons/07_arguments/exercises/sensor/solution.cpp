#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kCeiling = get_compile_time_arg_val(0);

void kernel_main() {
    km::Writer writer;
    const uint32_t gain = writer.arg(0), offset = writer.arg(1);
    writer.run([&](const km_command_t& command) {
        const uint32_t count = command.a0;
        const uint32_t readings[] = {command.a1, command.a2, command.a3, command.a4};

        uint32_t sum = 0;
        for (uint32_t i = 0; i < count; ++i) {
            const uint32_t corrected = readings[i] * gain + offset;
            sum += corrected < kCeiling ? corrected : kCeiling;
        }
        writer.result(sum);
        return true;
    });
}
