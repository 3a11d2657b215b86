// When an X280 issues each instruction: in order, up to two in a cycle, once its operands are
// ready.
#pragma once

#include <span>

#include "card/cpu/decode.hpp"

namespace km {

// Sets each instruction's `cycles`, which are 0 for the second of a pair. It is worked out once,
// from the code alone, so the interpreter only has to add them up.
void schedule_for_x280(std::span<Instruction> code);

}  // namespace km
