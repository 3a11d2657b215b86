// A Tensix CPU or an X280 core, as far as the order of things goes.
#pragma once

#include <utility>
#include <vector>

#include "card/rules/races/clock.hpp"

namespace km::races {

class Actor {
public:
    Actor(Slots& slots, Home& home, uint32_t place)
        : slots_(slots), home_(home), place_(place), clock_(home) {}

    const Clock& clock() const { return clock_; }
    Slot slot() { return slots_.in(home_, place_); }
    uint32_t place() const { return place_; }
    // Its accesses within one stretch are alike to everybody: it has neither told nor heard
    // anything.
    uint64_t stretch() const { return stretch_; }
    void end_stretch() { ++stretch_; }

    Count steps() const { return clock_.at_home(place_); }
    Moment step() { return clock_.step(slot()); }
    // What it knows now, for somebody else to learn.
    const Clock& tell() {
        end_stretch();
        return clock_;
    }
    void learn(const Clock& other, Moment besides = {}) {
        if (!clock_.learn(other, besides)) return;
        if (clock_.lacks_stamp()) clock_.stamp_by(slot());
        heard();
    }
    // One of its own transfers is over.
    void learn(Moment own) {
        if (own.slot.index == 0 || clock_.knows(own)) return;
        clock_.raise(own);
        heard();
    }

    // Any word that it writes may turn out to be a flag, when somebody polls it. So it remembers
    // what it knew at its last few writes.
    void remember() {
        if (std::exchange(remembered_, true)) return;
        // What it has heard from other homes takes far more room than the rest.
        weight_ += !past_.empty() && past_.back().stamp() != clock_.stamp() ? kHeavy : 1;
        past_.push_back(clock_);
        if (weight_ < kMostWeight) return;
        past_.erase(past_.begin(), past_.begin() + past_.size() / 2);
        weight_ /= 2;
    }
    // For a step too long ago, it gives more than was known.
    Clock as_of(Count count) {
        const Moment then{slot(), count};
        const auto later = std::ranges::find_if(
            past_, [&](const Clock& clock) { return clock[then.slot] > count; });
        Clock known = past_.empty() ? clock_ : later == past_.begin() ? *later : *std::prev(later);
        known.raise(then);
        end_stretch();
        return known;
    }

private:
    static constexpr uint32_t kMostWeight = 64, kHeavy = 8;

    void heard() {
        end_stretch();
        remembered_ = false;
    }

    Slots& slots_;
    Home& home_;
    uint32_t place_;
    Clock clock_;
    uint64_t stretch_ = 1;
    std::vector<Clock> past_;
    uint32_t weight_ = 0;
    bool remembered_ = false;
};

}  // namespace km::races
