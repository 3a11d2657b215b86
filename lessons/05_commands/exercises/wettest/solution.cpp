#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t most = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t rain = command.a0;
        if (rain > most) most = rain;
        writer.result(most);
        return true;
    });
}
