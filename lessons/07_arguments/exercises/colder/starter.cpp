#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t morning = command.a0;
        const uint32_t evening = command.a1;
        writer.result(morning < evening ? morning : evening);
        return true;
    });
}
