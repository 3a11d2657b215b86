#include "komorebi/device/km_worker.hpp"

// Every core has the same table, with two words for each job: its cycles of work, and its answer.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* table = km::l1(command.a0);
        const uint32_t job = command.a1;
        km::spin(table[2 * job]);
        writer.result(table[2 * job + 1]);
        return true;
    });
}
