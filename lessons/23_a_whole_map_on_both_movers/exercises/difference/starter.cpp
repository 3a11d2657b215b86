#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB}, kOther{kOtherA, kOtherB}, kOut{kOutA, kOutB};

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kInA, kOtherA, kOutA);
    compute.run([&](const km_command_t& command) {
        // TODO: (x - y) ** 2, for this core's share of a2 tiles, by the pattern in a3.
    });
}
