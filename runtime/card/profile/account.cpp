#include "card/profile/account.hpp"

#include <algorithm>

namespace km::profile {

void Account::settle(Cycle until) {
    while (settled_ < until && !visits_.empty()) {
        while (visits_.size() > 1 && visits_[1].time <= settled_) visits_.pop_front();
        for (; !changes_.empty() && changes_.front().time <= settled_; changes_.pop_front()) {
            state_ = changes_.front().state;
        }
        while (!jobs_.empty() && jobs_.front().cycles.end <= settled_) jobs_.pop_front();

        Cycle next = until;
        Spot spot = visits_.front().spot;
        if (visits_.size() > 1) next = std::min(next, visits_[1].time);
        if (!changes_.empty()) next = std::min(next, changes_.front().time);
        if (!jobs_.empty() && state_ == kWorking) {
            const Job& job = jobs_.front();
            const bool has_begun = job.cycles.begin <= settled_;
            next = std::min(next, has_begun ? job.cycles.end : job.cycles.begin);
            if (has_begun) spot = job.spot;
        }
        if (state_ != kIdle) {
            Tally& tally = tallies_[spot];
            (state_ == kWorking ? tally.working : tally.waiting) += next - settled_;
        }
        settled_ = next;
    }
}

}  // namespace km::profile
