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

    Moment step() { return clock_.step(slot()); }
    // What it knows now, for somebody else to learn.
    const Clock& tell() {
        end_stretch();
        return clock_;
    }
    void learn(const Clock& other, Moment besides = {}) {
        if (clock_.learn(slot(), other, besides)) heard();
    }
    // One of its own transfers is over.
    void learn(Moment own) {
        if (clock_.knows(own)) return;
        clock_.raise(own);
        heard();
    }

    // Any word that it writes may turn out to be a flag, when somebody polls it. So it remembers
    // what it knew at its last few writes.
    void remember() {
        if (!std::exchange(remembered_, true)) {
            if (past_.size() == 2 * kRemembered) {
                past_.erase(past_.begin(), past_.begin() + kRemembered);
            }
            past_.push_back(clock_);
        }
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
    static constexpr size_t kRemembered = 16;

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
    bool remembered_ = false;
};

}  // namespace km::races
