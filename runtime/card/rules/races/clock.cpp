#include "card/rules/races/clock.hpp"

#include <span>

#include "card/math/simd.hpp"

namespace km::races {

void Counts::raise(uint32_t index, Count count) {
    if (index == 0 || count == 0) return;
    if (index >= counts_.size()) counts_.resize(index + 1);
    counts_[index] = std::max(counts_[index], count);
}

void Counts::add(const Counts& other) {
    if (other.counts_.size() > counts_.size()) counts_.resize(other.counts_.size());
    math::vectorised([ours = counts_.data(), theirs = std::span(other.counts_)] {
        for (size_t at = 0; at < theirs.size(); ++at) ours[at] = std::max(ours[at], theirs[at]);
    });
}

void Counts::add(const Clock& clock) {
    if (const auto& far = clock.far_; far && !(far->stamp && knows(*far->stamp))) add(far->counts);
    if (!clock.home_) return;
    for (uint32_t place = 0; place < Home::kSlots; ++place) {
        raise(clock.home_->indices[place], clock.near_[place]);
    }
}

Clock::Clock(const Counts& counts, std::optional<Moment> stamp)
    : far_(std::make_shared<Far>(Far{counts, stamp})) {}

bool Clock::covers(const std::shared_ptr<Far>& far) const {
    return !far || far == far_ || (far->stamp && knows(*far->stamp));
}

bool Clock::knows_near(const Clock& other) const {
    for (uint8_t place = 0; other.home_ && place < Home::kSlots; ++place) {
        const Slot slot{other.home_->indices[place], other.home_->number, place};
        if (!knows({slot, other.near_[place]})) return false;
    }
    return true;
}

void Clock::refresh_near() {
    for (uint32_t place = 0; place < Home::kSlots; ++place) {
        near_[place] = std::max(near_[place], far_->counts[home_->indices[place]]);
    }
}

bool Clock::learn(const Clock& other, Moment besides) {
    const bool same_home = other.home_ == home_;
    const bool only_far = knows(besides) && (same_home || knows_near(other));
    const bool has_news = !only_far || !covers(other.far_);
    const bool adopts = has_news && only_far && other.stamp() && other.covers(far_);
    Count rises = 0;
    if (same_home) {
        const auto theirs = other.near_;
        for (uint32_t place = 0; place < Home::kSlots; ++place) {
            rises |= theirs[place] > near_[place];
            near_[place] = std::max(near_[place], theirs[place]);
        }
    }
    if (!has_news) return rises != 0;
    if (adopts) {
        far_ = other.far_;
    } else {
        if (far_.use_count() != 1) far_ = std::make_shared<Far>(far_ ? *far_ : Far{});
        far_->counts.add(other);
        far_->counts.raise(besides);
        far_->stamp.reset();
    }
    refresh_near();
    return true;
}

}  // namespace km::races
