#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto receipts = km::l1(command.a0);
        const auto sold = km::l1(command.a2);
        const uint32_t each = command.a3;
        km::Messages m(compute, command);

        // TODO: send all the receipts, as the quota allows, and count those that come.
    });
}
