// Lets an observer see where a routine of the vector unit takes its values.
#pragma once

#include "card/compute/engine.hpp"
#include "card/compute/vector_facts.hpp"

namespace km {

// Works on copies, so dest and the unit stay as they are.
math::Workspace rehearse(Machine& machine, const Cpu& cpu, const math::VectorWork& work,
                         math::Follower* follower = nullptr);

}  // namespace km
