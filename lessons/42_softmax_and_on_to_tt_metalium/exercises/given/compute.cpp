#include "komorebi/device/km_worker.hpp"
#include "softmax.h"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOnes, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t width = command.a3;
        softmax_strip(width);
    });
}
