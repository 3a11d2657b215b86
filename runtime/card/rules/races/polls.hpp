// Tells a poll from any other load, by trying it: would the CPU come back to look again if the word
// held something else? A poll that succeeds at once is thereby a poll all the same.
#pragma once

#include "card/machine.hpp"
#include "card/x280/core.hpp"

namespace km::races {

// Each is asked while the CPU stands at the load, or at the call that starts the read.
bool is_poll(Machine& machine, const Cpu& cpu, const BusRequest& load);
bool is_poll(Machine& machine, const x280::Core& core, const BusRequest& load);
bool is_poll(Machine& machine, const Transfer& read);

// Whether the CPU would go on just the same if the word that it is loading held that value.
bool would_do(Machine& machine, const Cpu& cpu, uint64_t word, uint32_t value);
bool would_do(Machine& machine, const x280::Core& core, uint64_t word, uint32_t value);

// The word as that core would load it.
uint32_t word_seen_by(const Cpu& cpu, uint64_t word);
uint32_t word_seen_by(const x280::Core& core, uint64_t word);

}  // namespace km::races
