// A wait whose end is already known.
#pragma once

#include "card/machine.hpp"

namespace km {

// Moves the CPU's clock on to `until` within its call, and shows that time as waiting.
inline void hold_up(Machine& machine, Cpu& cpu, const Wait& wait, Cycle until) {
    if (until > cpu.time) machine.sleep(cpu, wait, until);
    cpu.repeats_call = false;
    machine.end_wait(cpu);
}

}  // namespace km
