// A word through which one CPU signals to another: a semaphore, or any word that is polled.
#pragma once

#include <functional>

#include "card/rules/races/deed.hpp"

namespace km::races {

// One change to a flag, and what whoever sees it learns.
struct Signal {
    bool knows(Moment moment) const {
        return known.knows(moment) ||
               (moment.slot == vouched.slot && moment.count <= vouched.count);
    }

    Clock known;
    Moment vouched;  // the writes that went ahead of it to the same place
    uint32_t value_before = 0;
    bool replaces = false;     // it sets the whole word, so that earlier signals leave no trace
    bool is_recalled = false;  // it came before the word was a flag, so `value_before` is unknown
};

class Flag {
public:
    // Signals are numbered from 0, as they take effect.
    uint64_t signals() const { return forgotten_ + log_.size(); }
    const Signal& operator[](uint64_t number) const { return log_[number - forgotten_]; }
    // The first that is remembered, and that this CPU of the flag's home has not seen.
    uint64_t first_unseen(const Actor& actor) const {
        return std::max(seen_[actor.place()], forgotten_);
    }
    bool has_lost_track_of(const Actor& actor) const { return seen_[actor.place()] < forgotten_; }

    void add(Signal signal);
    // The actor sees the word as it was after that many signals.
    void show(Actor& actor, uint64_t count);
    // For a store by a CPU of the flag's home.
    void add_from(Actor& actor, uint32_t value_before, bool replaces);
    // How many signals a wait needed: the later ones need not have come yet.
    uint64_t needed_by(const Actor& actor, const std::function<bool(uint32_t)>& would_do) const;
    // The same for a test that is costly to make. It is made only if the word has counted upwards.
    uint64_t needed_by_threshold(const Actor& actor, uint32_t value_now,
                                 const std::function<bool(uint32_t)>& would_do) const;
    // For somebody who reads it from afar.
    void add_all_to(Counts& counts) const;

    bool is_looked_at = false;  // somebody waits for it or tests it, so it is no mere counter
    bool is_cached = false;     // a thread has stored it, and not yet flushed it

private:
    // The last signal in that stretch of them that set the whole word.
    std::optional<uint64_t> last_replacement(uint64_t from, uint64_t count) const;
    void forget_before(uint64_t end);

    std::vector<Signal> log_;
    uint64_t forgotten_ = 0;
    Counts told_by_forgotten_;
    std::array<uint64_t, kRoles> seen_{};
};

}  // namespace km::races
