#include "bring.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        for_my_blocks(command, reader.me(), [&](uint32_t top, uint32_t) {
            const auto page_of = [&](uint32_t step, uint32_t i) {
                return (top + i) * command.a5 + step;
            };
            return bring(reader, command, command.a0, kA, command.a6, page_of);
        });
    });
}
