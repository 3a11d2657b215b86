#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const int32_t morning = static_cast<int32_t>(command.a0);
        const int32_t evening = static_cast<int32_t>(command.a1);
        writer.result(morning < evening ? morning : evening);
        return true;
    });
}
