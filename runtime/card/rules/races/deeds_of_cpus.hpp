// What a Tensix CPU and an X280 core have in common, when one of them makes an access.
#pragma once

#include "card/rules/races/deed.hpp"
#include "card/x280/threads.hpp"

namespace km::races {

inline Site site_of(Machine& machine, const Cpu& cpu) { return machine.site_of(cpu); }
inline Site site_of(Machine& machine, const x280::Core& core) {
    return x280::Threads::of(machine)->site_of(core);
}

inline Place place_of(const Cpu& cpu, Site site) {
    return {cpu.core->index, cpu.role, site, cpu.time};
}
inline Place place_of(const x280::Core& core, Site site) {
    Place place = x280::Threads::place_of(core, site);
    place.time = core.now();
    return place;
}

// For what a CPU does itself, and is over at once.
template <typename AnyCpu>
Deed begin(Deed::Kind kind, const AnyCpu& cpu, Actor& actor, Site site, uint32_t bytes) {
    Deed deed{.kind = kind, .bytes = bytes, .begun = actor.step(), .place = place_of(cpu, site)};
    deed.done = deed.begun;
    if constexpr (std::is_same_v<AnyCpu, Cpu>) deed.command = cpu.command;
    if (deed.writes()) actor.remember();
    return deed;
}

}  // namespace km::races
