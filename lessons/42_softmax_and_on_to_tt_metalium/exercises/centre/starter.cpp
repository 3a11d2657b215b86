#include "komorebi/device/km_worker.hpp"
#include "softmax.h"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOnes, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t width = command.a3;
        cb_wait_front(kOnes, 1);
        cb_wait_front(kIn, width);

        // TODO: reduce the strip to its rows' means, then send each tile less those to kOut.

        cb_pop_front(kIn, width);
        cb_pop_front(kOnes, 1);
    });
}
