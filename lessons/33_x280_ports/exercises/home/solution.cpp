#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t&) {
        km::X280Msg message;
        if (!port.wait_told(message)) return;
        uint32_t steps = 0;
        const uint32_t home = message.w[0];
        do {
            if (!port.call(message.w[0], 0, 0, message)) return;
            ++steps;
        } while (message.w[0] != home);
        port.tell(steps, 0, 0);
    });
}
