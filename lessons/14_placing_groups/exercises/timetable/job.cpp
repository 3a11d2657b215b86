#include "komorebi/device/km_worker.hpp"

// Works for `length` µs, and then notes that length in the job's word of this core's log.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* log = km::l1(command.a0);
        const uint32_t job = command.a1, length = command.a2;
        km::spin(1350 * length);
        log[job] = length;
        return true;
    });
}
