#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t&) {
        km::X280Msg message;
        if (!port.wait_told(message)) return;
        uint32_t steps = 0;
        // TODO: walk until the answer is the room that you were told.
        port.tell(steps, 0, 0);
    });
}
