#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        // TODO: name your arguments, send each number to its owner, and count the new ones.
    });
}
