#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t ticket = 1000 * writer.me();
    writer.run([&](const km_command_t&) {
        writer.result(ticket);
        ++ticket;
        return true;
    });
}
