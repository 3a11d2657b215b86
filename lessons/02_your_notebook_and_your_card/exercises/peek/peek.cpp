#include "komorebi/device/km_worker.hpp"

// Sends back the number that lies at an address in this core's own memory.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t address = command.a0;
        writer.result(km::l1(address)[0]);
        return true;
    });
}
