// Sees through a loop that only waits for the clock, so that it need not be run.
#pragma once

#include "card/cpu/hart.hpp"

namespace km {

// The CPU is at the call that reads its clock into a0. If that call is in such a loop, this is how
// far the clock can move before anything else would happen; otherwise 0.
Cycle idle_cycles_ahead(const Hart<uint32_t>& hart);

}  // namespace km
