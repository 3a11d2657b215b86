#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t current = 0, longest = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t rain = command.a0;

        current = rain == 0 ? current + 1 : 0;
        if (current > longest) longest = current;
        writer.result(longest);
        return true;
    });
}
