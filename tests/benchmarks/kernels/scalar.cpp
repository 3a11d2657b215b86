// a0 turns of a loop: handler 1 counts, 2 multiplies and adds floats, 3 reads a neighbour's L1.
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t turns = command.a0;
        if (km::handler(command) == 1) {
            volatile uint32_t count = 0;
            for (uint32_t turn = 0; turn < turns; ++turn) count = count + 1;
        } else if (km::handler(command) == 2) {
            volatile float value = 0.37f;
            for (uint32_t turn = 0; turn < turns; ++turn) value = value * 0.9993f + 0.713f;
        } else {
            const uint64_t neighbour = get_noc_addr(my_x[0] + 1, my_y[0], command.a1);
            for (uint32_t turn = 0; turn < turns; ++turn) {
                noc_async_read(neighbour, command.a1, 64);
                noc_async_read_barrier();
            }
        }
        return true;
    });
}
