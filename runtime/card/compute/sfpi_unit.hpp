// What the rest of the card needs of the SFPI code that a CPU has issued and the unit has yet to
// run.
#pragma once

#include "card/compute/engine.hpp"

namespace km {

// Runs it. This comes before any other call of a CPU that `has_sfpi_batch`.
void finish_sfpi_batch(Machine& machine, Cpu& cpu);

// Shows the replay's attendant what it would make, and changes nothing.
void preview_sfpi_batch(Machine& machine, Cpu& cpu);

// For the init of one of tt-metal's own operations.
void set_up_sfpi_constants(Machine& machine, Cpu& cpu, abi::VectorOp op);

}  // namespace km
