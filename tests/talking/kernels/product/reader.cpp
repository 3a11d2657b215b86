#include "product.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        share(reader, command, command.a0, [&](uint32_t block, uint32_t row) {
            return (reader.arg(kTop) + row) * command.a3 + block;
        });
    });
}
