// Notices a loop that only polls, so that it can be parked instead of run.
#pragma once

#include <algorithm>
#include <vector>

#include "card/cpu/hart.hpp"

namespace km {

// Now and then it remembers a CPU's whole state. If that state comes back while nothing else on
// the core has changed, the loop cannot end until something that it reads does change.
class SpinProbe {
public:
    bool active() const { return turns_left_ > 0; }
    Cycle next_look() const { return active() ? 0 : due_; }
    Range polled() const { return polled_; }
    void saw_load(Range bytes) { polled_ = polled_.hull(bytes); }

    void saw_progress(Cycle time) {
        turns_left_ = 0;
        due_ = time + interval_;
    }

    // Call it between two turns of a loop, once `next_look` has come.
    bool spins(const Hart<uint32_t>& hart, uint64_t core_changes) {
        if (!active()) {
            registers_ = hart.x;
            pc_ = hart.pc;
            local_ = hart.local;
            changes_ = core_changes;
            polled_ = {};
            turns_left_ = kTurns;
            return false;
        }
        const bool undisturbed = core_changes == changes_;
        if (undisturbed && hart.pc == pc_ && hart.x == registers_ && hart.local == local_) {
            interval_ = kShortestInterval;
            saw_progress(hart.time);
            return true;
        }
        if (!undisturbed || --turns_left_ == 0) {
            interval_ = std::min(interval_ * 2, kLongestInterval);
            saw_progress(hart.time);
        }
        return false;
    }

private:
    static constexpr int kTurns = 64;
    static constexpr Cycle kShortestInterval = 2'000;
    static constexpr Cycle kLongestInterval = 1'000'000;

    Cycle interval_ = kShortestInterval;
    Cycle due_ = kShortestInterval;
    int turns_left_ = 0;
    Range polled_;
    decltype(Hart<uint32_t>::x) registers_{};
    uint32_t pc_ = 0;
    std::vector<uint8_t> local_;
    uint64_t changes_ = 0;
};

}  // namespace km
