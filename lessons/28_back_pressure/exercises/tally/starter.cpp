#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        [[maybe_unused]] const auto receipts = km::l1(command.a0), sold = km::l1(command.a2);
        km::Messages m(compute, command);

        // TODO: send all a3 receipts, as the quota allows, and count those that come.
    });
}
