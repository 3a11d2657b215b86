#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB};
constexpr km::BufferPair kOther{kOtherA, kOtherB};
constexpr km::BufferPair kOut{kOutA, kOutB};

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kInA, kOtherA, kOutA);
    compute.run([&](const km_command_t& command) {
        const uint32_t all_tiles = command.a2;
        const auto pattern = km::Pattern::of(command.a3);

        // TODO: (x - y) ** 2, for this core's share of the tiles.
    });
}
