// Where one CPU's time went. Every cycle is charged once, to one spot.
#pragma once

#include <deque>
#include <unordered_map>

#include "card/sites.hpp"

namespace km::profile {

// An instruction, under the site of the call that led to it.
using Spot = uint64_t;
constexpr Spot spot_of(Site caller, uint32_t pc) { return Spot{caller} << 32 | pc; }

struct Tally {
    Cycle working = 0, waiting = 0;
};

// It merges three stories that are told apart, each in order of time: where the CPU is, what
// state it is in, and what its unit does.
class Account {
public:
    enum State : uint8_t { kIdle, kWorking, kWaiting };

    explicit Account(State first) : state_(first) {}

    void arrives(Spot spot, Cycle time) {
        // A zone or an ASSERT gives its time back.
        while (visits_.size() > 1 && visits_.back().time >= time) visits_.pop_back();
        visits_.push_back({time, spot});
    }
    void changes(State state, Cycle time) { changes_.push_back({time, state}); }
    // While the unit is busy, the CPU's work is charged to the spot that asked for it.
    void unit_works(Spot spot, Range cycles) { jobs_.push_back({cycles, spot}); }

    // Charges all but the last visits, whose state may not be known yet. Nothing after `end`.
    void settle_all_but(size_t kept, Cycle end) {
        if (visits_.size() < 2 * kept) return;
        settle(std::min(end, visits_[visits_.size() - kept].time));
        if (settled_ >= end) visits_.resize(1);
    }
    void settle(Cycle until);

    State latest_state() const { return changes_.empty() ? state_ : changes_.back().state; }
    const std::unordered_map<Spot, Tally>& tallies() const { return tallies_; }

private:
    struct Visit {
        Cycle time;
        Spot spot;
    };
    struct Change {
        Cycle time;
        State state;
    };
    struct Job {
        Range cycles;
        Spot spot;
    };

    std::deque<Visit> visits_;
    std::deque<Change> changes_;
    std::deque<Job> jobs_;
    State state_;
    Cycle settled_ = 0;
    std::unordered_map<Spot, Tally> tallies_;
};

}  // namespace km::profile
