// What tt-metal's firmware keeps of each CPU's local memory, below a kernel's globals.
#pragma once

#include "card/chip.hpp"

namespace km {

constexpr uint32_t kLeastStackBytes = 256;

// The largest `__fw_export_ldm_end` among the Blackhole firmware of ttnn 0.81.1.
constexpr uint32_t firmware_bytes_of(Role role) {
    return is_mover(role) ? 3376 : role == kMath ? 32 : 2080;
}

// How far down the stack could grow on a card. Globals that leave it no room at all are the
// toolchain's to name.
constexpr uint32_t card_stack_floor(Role role, uint32_t globals) {
    const uint32_t taken = globals + firmware_bytes_of(role);
    return kLocalBase + (taken + kLeastStackBytes <= local_bytes_of(role) ? taken : globals);
}

}  // namespace km
