#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t visits = 0;
    writer.run([&](const km_command_t&) {
        ++visits;
        writer.result(visits);
        return true;
    });
}
