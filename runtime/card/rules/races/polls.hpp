// Tells a poll from any other load, by trying it: would the CPU come back to look again if the word
// held something else? A poll that succeeds at once is thereby a poll all the same.
#pragma once

#include <bit>

#include "card/machine.hpp"
#include "card/x280/core.hpp"

namespace km::races {

// Which lines have been found to poll.
class PollingSites {
public:
    bool polls(Site site) const { return site < sites_.size() && sites_[site].polls; }
    bool has_tried(Site site) const { return site < sites_.size() && sites_[site].suspicions > 0; }

    // A trial takes a while, so a site that keeps failing it is tried ever more rarely.
    template <typename Trial>
    bool polls(Site site, Trial trial) {
        if (site >= sites_.size()) sites_.resize(site + 1);
        Record& record = sites_[site];
        if (!record.polls && std::has_single_bit(++record.suspicions)) record.polls = trial();
        return record.polls;
    }

private:
    struct Record {
        bool polls = false;
        uint64_t suspicions = 0;
    };

    std::vector<Record> sites_;
};

// Whether what is loaded here may soon decide a branch. Most loads need no trial.
bool may_decide_a_branch(const Code& code, uint64_t pc, bool even_in_the_caller);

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
