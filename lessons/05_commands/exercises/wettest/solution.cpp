#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t most = 0;
    writer.run([&](const km_command_t& command) {
        if (command.a0 > most) most = command.a0;
        writer.result(most);
        return true;
    });
}
