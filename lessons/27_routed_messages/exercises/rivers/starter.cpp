#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kField = 1;  // where the drop is

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        [[maybe_unused]] const auto downhill = km::l1(command.a0), flow = km::l1(command.a1);
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        for (uint32_t i = 0; m.seeding() && i < command.a2; ++i) {
            message[kField] = i * m.count() + m.rank();
            m.send_or_give_up(m.rank(), message);
        }
        // TODO: receive drops, count them, and send them on their way.
    });
}
