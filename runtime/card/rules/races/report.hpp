// Naming two accesses that nothing orders, and the ordering that is missing.
#pragma once

#include <set>

#include "card/rules/races/deed.hpp"

namespace km::races {

struct Race {
    Deed earlier, later;  // as it happened on this run
    Space space;
    uint64_t address;
};

class Reporter {
public:
    Reporter(Machine& machine, Causality& causality) : machine_(machine), causality_(causality) {}

    void unordered(const Race& race, const Clock& known);
    // Only a wait orders them, and other increments could have ended it.
    void miscounted(const Race& race, Site wait);
    // The CPU pushes or pops pages that one of its transfers is still using.
    void handed_over(const Cpu& cpu, const Deed& transfer, BufferCall call, uint32_t buffer,
                     uint32_t pages);

private:
    Race located(Race race);
    bool is_new(const Race& race);
    void read_pending(const Place& place, const std::string& deed, const Deed& read);
    void source_in_use(const Place& place, const std::string& deed, const Deed& write);
    void not_landed(const Race& race);
    void warn_of(const Race& race, const std::string& cure, std::vector<Related> more = {});
    void say(const Rule& rule, bool is_certain, const Place& place, std::string message,
             std::vector<Related> related);
    std::string deed_in(const Race& race, const Deed& deed) const;
    std::string name_of_bytes(const Race& race, const Place& seen_from) const;
    void note_id(const Deed& transfer, std::vector<Related>& related);
    Lane& lane_of(const Deed& transfer) {
        return causality_.lane_of(transfer.place.core, transfer.place.role, transfer.noc);
    }

    Machine& machine_;
    Causality& causality_;
    std::set<std::array<uint32_t, 4>> said_;
};

}  // namespace km::races
